#include "ui/learn/animation_activity.h"

#include "engine/plan/explain.h"
#include "ui/learn/cell_editor.h"

namespace matlens::learn {

Slide slideOf(AnimationScene& animation) {
  const Chapter& chapter = animation.chapter();
  const std::vector<Chapter>& chapters = animation.storyboard().chapters();
  return {.title = chapter.title,
          .body = &animation,
          .text = chapter.text,
          .problem = qt(headline(animation.tileSet().problem(), animation.tileSet().plan())),
          .step = static_cast<int>(&chapter - chapters.data()),
          .steps = static_cast<int>(chapters.size())};
}

void AnimationActivity::refresh() { playback_.load(document_.snapshot()); }

Slide AnimationActivity::slide() {
  const Snapshot& snapshot = *document_.snapshot();
  if (playback_.animation() == nullptr) {
    const Result<Plan>& plan = snapshot.inference.plan;
    return {.title = plan ? tr("Nothing to multiply") : tr("These shapes do not multiply"),
            .body = playback_.scene(),
            .text = plan ? tr("An axis has size 0, so no row meets a column.")
                         : qt(plan.error().message),
            .problem = snapshot.headline()};
  }
  Slide slide = slideOf(*playback_.animation());
  if (isEditable(snapshot.problem, Matrix::A) || isEditable(snapshot.problem, Matrix::B))
    slide.footer = tr("Click a cell of A or B, or press E, to change it.");
  return slide;
}

}  // namespace matlens::learn
