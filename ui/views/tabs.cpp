#include "ui/views/tabs.h"

#include <QTabBar>

#include <QTimer>
#include "ui/views/calls_view.h"
#include "ui/views/code_view.h"
#include "ui/views/frameworks_view.h"
#include "ui/views/gradients_view.h"
#include "ui/views/learn_view.h"
#include "ui/views/memory_view.h"
#include "ui/views/models_view.h"
#include "ui/views/precision_view.h"
#include "ui/views/shapes_view.h"
#include "ui/views/sweep_view.h"
#include "ui/views/timing_view.h"
#include "ui/views/values_view.h"
#include "ui/views/widgets.h"

namespace matlens {

Tabs::Tabs(Document& document, RunForm& runForm) {
  setObjectName("tabs");
  tabBar()->setAccessibleName(tr("Views"));
  connect(this, &QTabWidget::currentChanged, this, [this] { current(); });
  add("shapes", tr("Shapes"), tr("How the axes line up, and which cells meet"),
      [&] { return new ShapesView(document); });
  add("values", tr("Errors"), tr("Where a result differs from the reference"),
      [&] { return new ValuesView(document); });
  add("timing", tr("Timing"), tr("How fast it ran, and why"),
      [&] { return new TimingView(document, runForm); });
  add("frameworks", tr("Frameworks"), tr("What each framework makes of these shapes"),
      [&] { return new FrameworksView(document); });
  add("gradients", tr("Gradients"), tr("The two products of the backward pass"),
      [&] { return new GradientsView(document, runForm); });
  add("memory", tr("Memory"), tr("Where the elements lie in memory"),
      [&] { return new MemoryView(document); });
  add("code", tr("Code"), tr("This product as code"), [&] { return new CodeView(document); });
  add("cublas", tr("cuBLAS"), tr("The cuBLAS calls that compute it"),
      [&] { return new CallsView(document, runForm); });
  add("models", tr("Models"), tr("The products inside a model"),
      [&] { return new ModelsView(document); });
  add("sweep", tr("Sweep"), tr("Test a kernel on many shapes"),
      [&] { return new SweepView(document, runForm); });
  add("precision", tr("Precision"), tr("What narrower arithmetic would cost"),
      [&] { return new PrecisionView(document); });
  add("learn", tr("Learn"), tr("The animation, lessons and exercises"), [this, &document] {
    auto* learn = new LearnView(document, *this);
    connect(learn, &LearnView::presentRequested, this, &Tabs::presentRequested);
    return learn;
  });
}

void Tabs::add(const QString& name, const QString& title, const QString& purpose,
               std::function<View*()> make) {
  entries_.push_back({name, std::move(make)});
  auto* page = new QWidget;
  makeLayout<QVBoxLayout>(page, {}, 0);
  setTabToolTip(addTab(page, title), purpose);
}

Result<int> Tabs::find(const QString& name) const {
  QStringList names;
  for (int tab = 0; tab < count(); ++tab) {
    names.append(entries_[tab].name);
    if (QStringList{names.back(), tabText(tab)}.contains(name.trimmed(), Qt::CaseInsensitive))
      return tab;
  }
  return fail(ErrorCode::BadArgument, "{}",
              tr("There is no tab '%1'. Choose %2.").arg(name, names.join(", ")).toStdString());
}

View& Tabs::view(int tab) {
  Entry& entry = entries_[tab];
  if (entry.view == nullptr) {
    entry.view = entry.make();
    entry.view->setObjectName(entry.name);
    widget(tab)->layout()->addWidget(entry.view);
    widget(tab)->setFocusProxy(entry.view);
    entry.view->show();
  }
  return *entry.view;
}

Result<int> Tabs::demonstrate(const QString& nameAndTopic) {
  const QString topic = nameAndTopic.section(':', 1).trimmed().toLower();
  MATLENS_TRY(const int tab, find(nameAndTopic.section(':', 0, 0)));
  view(tab).catchUp();
  if (view(tab).demonstrate(topic)) return tab;
  return fail(ErrorCode::BadArgument, "{}",
              tr("The %1 tab has no topic '%2'.").arg(tabText(tab), topic).toStdString());
}

bool Tabs::offer(const QString& path) {
  if (path.endsWith(".matlens", Qt::CaseInsensitive)) return false;
  // The others take none, and need not be made to say so.
  for (const char* name : {"learn", "models", "sweep"}) {
    if (!view(name).takeFile(path)) continue;
    setCurrentIndex(find(name).value());
    return true;
  }
  return false;
}

void waitFor(View& view, const std::function<bool()>& goOn) {
  QTimer wake;
  wake.start(20);
  while (view.isBusy() && (!goOn || goOn())) {
    QCoreApplication::processEvents(QEventLoop::ExcludeUserInputEvents |
                                    QEventLoop::WaitForMoreEvents);
  }
}

}  // namespace matlens
