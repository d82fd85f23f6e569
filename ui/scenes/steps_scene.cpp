#include "ui/scenes/steps_scene.h"

#include <QRegularExpression>

#include "ui/scenes/draw.h"

namespace matlens {
namespace {

constexpr double titleHeight = 19;
constexpr double gap = 9;

std::vector<Step> stepsOf(const Inference& inference) {
  std::vector<Step> steps = inference.steps;
  if (!inference.plan)
    steps.push_back({tr("No product").toStdString(), inference.plan.error().message});
  return steps;
}

}  // namespace

StepsScene::StepsScene(const Inference& inference)
    : StepsScene(tr("Steps"), stepsOf(inference),
                 inference.plan ? Style::Numbered : Style::LastFails) {}

StepsScene::StepsScene(QString heading, std::vector<Step> steps, Style style)
    : heading_(std::move(heading)), steps_(std::move(steps)), style_(style) {
  // A short shape reads badly across two lines.
  static const QRegularExpression insideShape(R"( (?=[\d, ]{1,24}\]))");
  for (Step& step : steps_) step.text = qt(step.text).replace(insideShape, "\u00a0").toStdString();
}

double StepsScene::heightFor(double width) const {
  double height = headingHeight;
  for (const Step& step : steps_)
    height += titleHeight + wrappedHeight(textFont(12), qt(step.text), width - indent()) + gap;
  return height - gap;
}

void StepsScene::paint(QPainter& painter, const QRectF& bounds) {
  QRectF area = drawHeading(painter, bounds, heading_);
  for (size_t i = 0; i < steps_.size(); ++i) {
    const bool fails = style_ == Style::LastFails && i + 1 == steps_.size();
    const QRectF title(area.left(), area.top(), area.width(), titleHeight);
    const QFont bold = textFont(13, QFont::DemiBold);
    if (style_ != Style::Plain)
      drawLine(painter, title, QString::number(i + 1), bold, fails ? theme().bad : theme().accent);
    drawLine(painter, title.adjusted(indent(), 0, 0, 0), qt(steps_[i].title), bold,
             fails ? theme().bad : theme().text);
    const double height = drawWrapped(painter, area.adjusted(indent(), titleHeight, 0, 0),
                                      qt(steps_[i].text), textFont(12), theme().muted);
    area.setTop(area.top() + titleHeight + height + gap);
  }
}

QString StepsScene::description() const {
  QStringList lines;
  for (const auto& [title, text] : steps_) lines << qt(title) + ". " + qt(text);
  return lines.join(' ');
}

}  // namespace matlens
