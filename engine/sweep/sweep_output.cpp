#include "engine/sweep/sweep_output.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "engine/core/text.h"
#include "engine/report/markup.h"
#include "engine/report/table.h"
#include "engine/sweep/kernel_host.h"

namespace matlens {
namespace {

using Json = nlohmann::ordered_json;

std::string_view statusOf(const Outcome& outcome) {
  return outcome.grade ? nameOf(*outcome.grade) : "skipped";
}

std::string indented(std::string_view text) {
  return "  " + replaceAll(std::string(trimmed(text)), "\n", "\n  ") + "\n";
}

std::string xml(const std::string& text) { return htmlText(printable(text)); }

Json toJson(const Outcome& outcome) {
  Json diagnoses = Json::array();
  for (const auto& [id, message] : outcome.diagnoses) {
    diagnoses.push_back({{"id", id}, {"message", message}});
  }
  return {{"a", outcome.sample.shapeA()},
          {"b", outcome.sample.shapeB()},
          {"dtype", traits(outcome.sample.dtype).name},
          {"description", outcome.sample.describe()},
          {"verdict", statusOf(outcome)},
          {"message", outcome.message},
          {"diagnoses", diagnoses},
          {"printed", outcome.printed},
          {"command", outcome.command}};
}

std::string junitBody(const Outcome& outcome, const SweepReport& report) {
  if (!outcome.grade) return fmt::format("<skipped message=\"{}\"/>", xml(outcome.message));
  if (!outcome.failed()) return {};
  std::string text = describeOutcome(outcome) + "Repeat it: " + outcome.command + "\n";
  for (const FailureGroup& group : report.groups) {
    if (group.smallest.id() == outcome.id()) text += "Smallest: " + group.smallest.command + "\n";
  }
  return fmt::format(
      R"(<failure type="{}" message="{}">{}</failure>)", xml(outcome.id()),
      xml(outcome.diagnoses.empty() ? outcome.message : outcome.diagnoses[0].message), xml(text));
}

}  // namespace

std::string summarize(const SweepReport& report) {
  const Index ran = std::ssize(report.outcomes) - report.skipped();
  if (report.failed() > 0) {
    return fmt::format("{} of {} failed.", formatCount(report.failed()), countOf(ran, "case"));
  }
  return countOf(ran, "case") + " passed, and none failed.";
}

std::string describeOutcome(const Outcome& outcome) {
  std::string text;
  for (const auto& [id, message] : outcome.diagnoses) text += fmt::format("{}: {}\n", id, message);
  text += outcome.message + "\n";
  if (!trimmed(outcome.printed).empty()) text += "It printed:\n" + indented(outcome.printed);
  return text;
}

std::string describeSweep(const SweepReport& report) {
  std::string text = fmt::format("{}: {}\n{} It took {}.\n", report.subject, report.device,
                                 summarize(report), formatSeconds(report.seconds));
  if (!report.pattern.empty()) text += report.pattern + "\n";
  for (const FailureGroup& group : report.groups) {
    const Outcome& smallest = group.smallest;
    text += fmt::format("\n{}{} in {}. The smallest is {}.\n",
                        &group == report.groups.data() ? "" : "Also ", smallest.id(),
                        countOf(group.count, "case"), smallest.sample.describe());
    text += indented(describeOutcome(smallest)) + indented(smallest.command);
  }
  if (!report.notes.empty()) text += fmt::format("\n{}\n", fmt::join(report.notes, "\n"));
  return text;
}

Json toJson(const SweepReport& report) {
  Json json{{"subject", report.subject},
            {"device", report.device},
            {"cases", report.outcomes.size()},
            {"failed", report.failed()},
            {"skipped", report.skipped()},
            {"seconds", report.seconds},
            {"smallest", report.groups.empty() ? Json() : toJson(report.groups[0].smallest)},
            {"pattern", report.pattern.empty() ? Json() : Json(report.pattern)},
            {"groups", Json::array()},
            {"notes", report.notes}};
  for (const auto& [count, smallest] : report.groups) {
    json["groups"].push_back(
        {{"id", smallest.id()}, {"count", count}, {"smallest", toJson(smallest)}});
  }
  return json;
}

std::string toJunit(const SweepReport& report) {
  std::string text = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "<testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\" "
      "time=\"{:.3f}\">\n",
      xml(report.subject), report.outcomes.size(), report.failed(), report.skipped(),
      report.seconds);
  for (const Outcome& outcome : report.outcomes) {
    const Case& sample = outcome.sample;
    text += fmt::format(
        "<testcase classname=\"{}\" name=\"{}, seed {}\" time=\"{:.6f}\">{}</testcase>\n",
        sample.kind, xml(sample.describe()), sample.seed, outcome.seconds,
        junitBody(outcome, report));
  }
  return text + "</testsuite>\n</testsuites>\n";
}

std::string toCsv(const SweepReport& report) {
  std::string csv = "kind,case,verdict,diagnosis,message,command\r\n";
  for (const Outcome& outcome : report.outcomes) {
    csv += fmt::format(
        "{},{},{},{},{},{}\r\n", csvText(std::string(outcome.sample.kind)),
        csvText(outcome.sample.describe()), statusOf(outcome), outcome.failed() ? outcome.id() : "",
        csvText(std::string(trimmed(describeOutcome(outcome)))), csvText(outcome.command));
  }
  return csv;
}

}  // namespace matlens
