#include "ui/learn/lesson.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include "engine/core/number_text.h"
#include "engine/io/open.h"
#include "engine/plan/parse_problem.h"
#include "ui/base/strings.h"
#include "ui/learn/animation/fault_scene.h"
#include "ui/learn/lesson_facts.h"

namespace matlens::learn {
namespace {

// Far more than a class can use; every step is checked when the lesson opens.
constexpr qint64 mostBytes = 1 << 20;
constexpr qsizetype mostSteps = 200;
constexpr qsizetype mostCharacters = 900;  // What a slide holds in its smaller type.
constexpr std::array<std::string_view, 3> matrixNames{"a", "b", "out"};

Failure refuse(const QString& reason) { return matlens::refuse(reason, ErrorCode::BadFile); }

/// A misspelt key would otherwise be passed over in silence.
Result<QJsonObject> objectWith(const QJsonValue& value, const QString& what,
                               const QStringList& keys) {
  if (!value.isObject()) return refuse(tr("%1 must be an object, in braces.").arg(what));
  for (const QString& key : value.toObject().keys()) {
    if (!keys.contains(key))
      return refuse(tr("%1 has no field '%2'. Its fields are %3.").arg(what, key, keys.join(", ")));
  }
  return value.toObject();
}

/// Numbers and lists stand for their own text, so `"heads": 4` and `"a": [2, 3]` need no quotes.
std::string textOf(const QJsonValue& value) {
  return value.isArray()
             ? QJsonDocument(value.toArray()).toJson(QJsonDocument::Compact).toStdString()
             : value.toVariant().toString().toStdString();
}

Result<ProblemText> readProblem(const QJsonValue& value, const QDir& folder) {
  QStringList keys;
  for (const auto& field : textFields) keys.append(qt(field.name));
  for (const auto& field : flagFields) keys.append(qt(field.name));
  MATLENS_TRY(const QJsonObject json, objectWith(value, tr("A problem"), keys));
  ProblemText text;
  for (const auto& field : textFields) text.*field.member = textOf(json[qt(field.name)]);
  for (const auto& field : flagFields)
    text.*field.member = json[qt(field.name)].toVariant().toBool();
  for (std::string* operand : {&text.a, &text.b, &text.addend, &text.check}) {
    if (namesFile(*operand) && !spellsValues(*operand))
      *operand = folder.absoluteFilePath(qt(*operand)).toStdString();
  }
  return text;
}

Result<Pointer> readPointer(const QJsonValue& value) {
  MATLENS_TRY(const QJsonObject json,
              objectWith(value, "'point'", {"matrix", "item", "head", "row", "column"}));
  Pointer pointer;
  std::optional<Index> row, column;
  for (const auto& [key, number] : {std::pair("item", &pointer.item),
                                    {"head", &pointer.head},
                                    {"row", &row},
                                    {"column", &column}}) {
    if (!json.contains(key)) continue;
    MATLENS_TRY(*number, parseInteger(textOf(json[key]), 0, maxElements));
  }
  if (row || column) pointer.cell = {Matrix::Out, row.value_or(0), column.value_or(0)};
  if (json.contains("matrix")) {
    MATLENS_TRY(pointer.matrix, parseChoice<Matrix>(textOf(json["matrix"]), matrixNames));
  }
  return pointer;
}

Result<void> checkPointer(const Pointer& pointer, const SharedSnapshot& snapshot) {
  if (!pointer.cell && !pointer.item && !pointer.head) return {};
  if (TileSet::canShow(*snapshot)) {
    const TileSet tileSet(snapshot);
    if ((!pointer.cell || tileSet.spotOf(*pointer.cell)) &&
        std::ranges::count(tileSet.items(), pointer.item.value_or(0)) > 0 &&
        std::ranges::count(tileSet.heads(), pointer.head.value_or(0)) > 0) {
      return {};
    }
  }
  return refuse(tr("What it points at is not in the picture."));
}

/// What the step says must be what the engine finds.
Result<void> check(const LessonStep& step, const QString& statedShape) {
  MATLENS_TRY(const Problem problem, parseProblem(step.problem));
  const auto snapshot = std::make_shared<const Snapshot>(step.problem, problem);
  MATLENS_CHECK(withFacts(step.title + step.text, *snapshot));
  const QString shape =
      snapshot->plan() != nullptr ? qt(formatShape(snapshot->plan()->shape)) : "refused";
  if (!statedShape.isEmpty() && QString(statedShape).remove(' ') != QString(shape).remove(' '))
    return refuse(tr("It states the shape %1, but the product is %2.").arg(statedShape, shape));
  if (step.show == "fault") {
    const std::vector<Fault> faults = commonFaults(*snapshot);
    QStringList titles;
    for (const Fault& fault : faults) titles.append(qt(fault.title));
    if (findFault(faults, step.fault) == faults.size())
      return refuse(
          tr("Its problem has no fault '%1'. It has: %2.").arg(step.fault, titles.join("; ")));
  }
  return checkPointer(step.pointer, snapshot);
}

Result<LessonStep> readStep(const QJsonValue& value, const Lesson& lesson, bool strictly) {
  MATLENS_TRY(const QJsonObject json, objectWith(value, tr("A step"),
                                                 {"title", "text", "problem", "shape", "show",
                                                  "from", "phase", "point", "fault", "parts"}));
  LessonStep step{.title = json["title"].toString(lesson.title),
                  .text = json["text"].toString(),
                  .fault = json["fault"].toString()};
  if (step.text.size() > mostCharacters)
    return refuse(
        tr("Its text is longer than the %1 characters that fit a slide.").arg(mostCharacters));
  step.show = json["show"].toString(step.fault.isEmpty() ? "animation" : "fault").toLower();
  if (json.contains("problem")) {
    MATLENS_TRY(step.problem, readProblem(json["problem"], QFileInfo(lesson.path).dir()));
  } else if (lesson.steps.empty()) {
    return refuse(tr("The first step needs a 'problem'."));
  } else {
    step.problem = lesson.steps.back().problem;
  }
  MATLENS_TRY(step.phase, parseChoice<AnimationPhase>(
                              json["phase"].toString("result").toStdString(), phaseNames));
  step.from = step.phase;
  if (json.contains("from")) {
    MATLENS_TRY(step.from, parseChoice<AnimationPhase>(textOf(json["from"]), phaseNames));
    if (step.from > step.phase) return refuse(tr("'from' comes after 'phase'."));
  }
  if (json.contains("point")) {
    MATLENS_TRY(step.pointer, readPointer(json["point"]));
  }
  for (const auto part : json["parts"].toArray()) step.parts.push_back(part.toInt());
  if (strictly) MATLENS_CHECK(check(step, qt(textOf(json["shape"]))));
  return step;
}

Result<Lesson> readLesson(const QString& path, bool strictly) {
  QFile file(path);
  if (!file.open(QFile::ReadOnly)) return refuse(file.errorString() + ".");
  if (file.size() > mostBytes) return refuse(tr("It is larger than the limit of 1 MB."));
  const QByteArray bytes = file.read(mostBytes);
  QJsonParseError error;
  const QJsonObject root = QJsonDocument::fromJson(bytes, &error).object();
  if (error.error != QJsonParseError::NoError)
    return refuse(tr("Near line %1: %2.")
                      .arg(bytes.left(error.offset).count('\n') + 1)
                      .arg(error.errorString()));
  if (root["lesson"].toDouble() > 1) return refuse(tr("It is for a newer version of Matlens."));
  MATLENS_TRY(const QJsonObject json,
              objectWith(root, tr("A lesson"), {"lesson", "title", "summary", "steps"}));

  const QString name = QFileInfo(path).baseName().remove(QRegularExpression("^\\d+-"));
  Lesson lesson{name, path, json["title"].toString(name), json["summary"].toString(), {}};
  const QJsonArray steps = json["steps"].toArray();
  if (steps.isEmpty() || steps.size() > mostSteps)
    return refuse(tr("It needs a list of 1 to %1 'steps'.").arg(mostSteps));
  for (const auto entry : steps) {
    const Result<LessonStep> step = readStep(entry, lesson, strictly);
    if (!step)
      return refuse(tr("Step %1: %2").arg(lesson.steps.size() + 1).arg(qt(step.error().message)));
    lesson.steps.push_back(*step);
  }
  return lesson;
}

}  // namespace

const std::vector<Lesson>& lessons() {
  static const std::vector<Lesson> all = [] {
    std::vector<Lesson> list;
    for (const QFileInfo& file : QDir(":/lessons").entryInfoList())
      list.push_back(readLesson(file.filePath(), false).value());
    return list;
  }();
  return all;
}

bool isLessonFile(const QString& path) {
  QFile file(path);
  return path.endsWith(".json", Qt::CaseInsensitive) && file.open(QFile::ReadOnly) &&
         QString(file.read(mostBytes)).contains(QRegularExpression(R"("lesson"\s*:)"));
}

Result<Lesson> loadLesson(const QString& nameOrPath) {
  QString path = nameOrPath;
  QStringList names;
  for (const Lesson& lesson : lessons()) {
    names.append(lesson.name);
    if (QStringList{lesson.name, lesson.title}.contains(nameOrPath, Qt::CaseInsensitive))
      path = lesson.path;
  }
  if (!QFileInfo(path).isFile())
    return refuse(tr("There is no lesson or file '%1'. The lessons are %2.")
                      .arg(nameOrPath, names.join(", ")));
  Result<Lesson> lesson = readLesson(QFileInfo(path).absoluteFilePath(), true);
  if (!lesson) return refuse(tr("Cannot open %1. %2").arg(nameOrPath, qt(lesson.error().message)));
  return lesson;
}

}  // namespace matlens::learn
