#include "ui/window/tab_list.h"

#include "ui/learn/learn_view.h"
#include "ui/models/models_view.h"
#include "ui/shapes/calls_view.h"
#include "ui/shapes/code_view.h"
#include "ui/shapes/frameworks_view.h"
#include "ui/shapes/gradients_view.h"
#include "ui/shapes/memory_view.h"
#include "ui/shapes/shapes_view.h"
#include "ui/speed/timing_view.h"
#include "ui/verify/precision_view.h"
#include "ui/verify/sweep_view.h"
#include "ui/verify/values_view.h"

namespace matlens {

void addTabs(Tabs& tabs, Document& document, RunForm& runForm,
             const std::function<void()>& present) {
  tabs.add("shapes", tr("Shapes"), tr("How the axes line up, and which cells meet"),
           [&] { return new ShapesView(document); });
  tabs.add("values", tr("Errors"), tr("Where a result differs from the reference"),
           [&] { return new ValuesView(document); });
  tabs.add("timing", tr("Timing"), tr("How fast it ran, and why"),
           [&] { return new TimingView(document, runForm); });
  tabs.add("frameworks", tr("Frameworks"), tr("What each framework makes of these shapes"),
           [&] { return new FrameworksView(document); });
  tabs.add("gradients", tr("Gradients"), tr("The two products of the backward pass"),
           [&] { return new GradientsView(document, runForm); });
  tabs.add("memory", tr("Memory"), tr("Where the elements lie in memory"),
           [&] { return new MemoryView(document); });
  tabs.add("code", tr("Code"), tr("This product as code"), [&] { return new CodeView(document); });
  tabs.add("cublas", tr("cuBLAS"), tr("The cuBLAS calls that compute it"),
           [&] { return new CallsView(document, runForm); });
  tabs.add("models", tr("Models"), tr("The products inside a model"),
           [&] { return new ModelsView(document); });
  tabs.add("sweep", tr("Sweep"), tr("Test a kernel on many shapes"),
           [&] { return new SweepView(document, runForm); });
  tabs.add("precision", tr("Precision"), tr("What narrower arithmetic would cost"),
           [&] { return new PrecisionView(document); });
  tabs.add("learn", tr("Learn"), tr("The animation, lessons and exercises"), [&, present] {
    auto* learn = new LearnView(document, tabs);
    QObject::connect(learn, &LearnView::presentRequested, present);
    return learn;
  });
}

bool offerToTabs(Tabs& tabs, const QString& path) {
  if (path.endsWith(".matlens", Qt::CaseInsensitive)) return false;
  // The others take none, and need not be made to say so.
  for (const char* name : {"learn", "models", "sweep"}) {
    if (!tabs.view(name).takeFile(path)) continue;
    tabs.setCurrentIndex(tabs.find(name).value());
    return true;
  }
  return false;
}

}  // namespace matlens
