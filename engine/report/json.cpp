#include "engine/report/json.h"

#include <cmath>

#include "engine/core/number_text.h"
#include "engine/report/saved_work.h"

namespace matlens {
namespace {

constexpr std::array<std::string_view, 6> errorCodes{"bad-argument",   "bad-file",    "limit",
                                                     "shape-mismatch", "unavailable", "cancelled"};

constexpr std::array<std::pair<const char*, Extreme Verdict::*>, 4> measures{{
    {"absolute", &Verdict::absolute},
    {"relative", &Verdict::relative},
    {"ulps", &Verdict::ulps},
    {"share", &Verdict::share},
}};

constexpr std::array<std::pair<const char*, DType TensorTypes::*>, 5> typeFields{{
    {"dtype", &TensorTypes::common},
    {"dtype_a", &TensorTypes::a},
    {"dtype_b", &TensorTypes::b},
    {"dtype_c", &TensorTypes::addend},
    {"out_dtype", &TensorTypes::out},
}};

void addVerdict(const Verdict& verdict, const Shape& shape, Json& json) {
  json["verdict"] = nameOf(verdict.grade);
  json["message"] = verdict.message;
  json["diagnoses"] = Json::array();
  for (const auto& [id, message] : verdict.diagnoses) {
    json["diagnoses"].push_back({{"id", id}, {"message", message}});
  }
  json["blind_spots"] = verdict.blindSpots;
  json["region"] = verdict.region;
  Json& errors = json["errors"] = {{"elements", verdict.elements},
                                   {"beyond", verdict.beyond},
                                   {"overflowed", verdict.overflowed}};
  for (const auto& [name, member] : measures) {
    const auto& [value, element] = verdict.*member;
    // JSON has no infinity.
    errors[name] = {{"value", std::isinf(value) ? Json("Infinity") : Json(value)},
                    {"at", element < 0 ? Json() : Json(unravel(element, shape))}};
  }
}

Result<Verdict> readVerdict(const Json& json, const Shape& shape) {
  Verdict verdict;
  MATLENS_TRY(verdict.grade, parseChoice<Grade>(json.at("verdict").get<std::string>(), gradeNames));
  verdict.message = json.at("message");
  for (const Json& diagnosis : json.at("diagnoses")) {
    verdict.diagnoses.push_back({diagnosis.at("id"), diagnosis.at("message")});
  }
  verdict.blindSpots = json.value("blind_spots", std::vector<std::string>());
  verdict.region = json.value("region", Box());
  const Json& errors = json.at("errors");
  verdict.elements = errors.at("elements");
  verdict.beyond = errors.at("beyond");
  verdict.overflowed = errors.at("overflowed");
  for (const auto& [name, member] : measures) {
    const Json& value = errors.at(name).at("value");
    (verdict.*member).value = value == "Infinity" ? HUGE_VAL : value.get<double>();
    if (errors.at(name).at("at").is_null()) continue;
    const Shape position = errors.at(name).at("at");
    if (!std::ranges::equal(position, shape,
                            [](Index at, Index size) { return at >= 0 && at < size; })) {
      return fail(ErrorCode::BadFile, "An error lies outside the output.");
    }
    (verdict.*member).element = ravel(position, shape);
  }
  return verdict;
}

Json toJson(const Run& run, const Report& report) {
  Json json{{"backend", run.backend},
            {"title", run.title},
            {"device", run.device},
            {"route", run.route},
            {"median_s", run.timing.median()},
            {"min_s", run.timing.minimum()},
            {"spread", run.timing.spread()},
            {"gflops", run.timing.billionsPerSecond(report.flop)},
            {"gbps", run.timing.billionsPerSecond(report.bytes)},
            {"verdict", nullptr}};
  if (run.transfers) {
    json["upload_s"] = run.transfers->uploadSeconds;
    json["download_s"] = run.transfers->downloadSeconds;
  }
  if (run.verdict) addVerdict(*run.verdict, report.shape, json);
  json["calls_per_sample"] = run.timing.callsPerSample;
  json["samples_s"] = run.timing.samples;
  return json;
}

Result<Run> readRun(const Json& json, const Shape& shape) {
  Run run{json.at("backend"),
          json.at("title"),
          json.at("device"),
          json.at("route"),
          {json.at("samples_s").get<std::vector<double>>(), json.at("calls_per_sample")}};
  if (json.contains("upload_s")) run.transfers = {json.at("upload_s"), json.at("download_s")};
  if (!json.at("verdict").is_null()) {
    MATLENS_TRY(run.verdict, readVerdict(json, shape));
  }
  return run;
}

Result<Shape> readShape(const Json& json) {
  Shape shape = json;
  if (std::ranges::any_of(shape, [](Index size) { return size < 0; })) {
    return fail(ErrorCode::BadFile, "A shape has a negative size.");
  }
  return checkLimits(shape).map([&] { return shape; });
}

}  // namespace

Json toJson(const Error& error) {
  return {{"code", errorCodes[static_cast<size_t>(error.code)]},
          {"message", error.message},
          {"field", error.field.empty() ? Json() : Json(error.field)},
          {"fixes", error.fixes}};
}

Json toJson(const Verdict& verdict, const Shape& shape) {
  Json json;
  addVerdict(verdict, shape, json);
  return json;
}

Json toJson(const TensorTypes& types) {
  Json json;
  for (const auto& [name, member] : typeFields) json[name] = traits(types.*member).name;
  return json;
}

Json toJson(const ProblemText& text) {
  Json json = Json::object();
  for (const auto& field : textFields) {
    if (!(text.*field.member).empty()) json[std::string(field.name)] = text.*field.member;
  }
  for (const auto& field : flagFields) {
    if (text.*field.member) json[std::string(field.name)] = true;
  }
  return json;
}

ProblemText problemFromJson(const Json& json) {
  ProblemText text;
  for (const auto& field : textFields) text.*field.member = json.value(std::string(field.name), "");
  for (const auto& field : flagFields)
    text.*field.member = json.value(std::string(field.name), false);
  return text;
}

Json toJson(const Report& report) {
  Json json{{"matlens", formatVersion},
            {"problem", toJson(report.text)},
            {"shape_a", report.shapeA},
            {"shape_b", report.shapeB},
            {"shape_addend", report.shapeAddend},
            {"shape", report.shape},
            {"flop", report.flop},
            {"bytes", report.bytes},
            {"machine", {{"processor", report.processor}, {"threads", report.threads}}},
            {"command", report.command},
            {"runs", Json::array()},
            {"skipped", Json::array()}};
  json.update(toJson(report.types));
  for (const Run& run : report.runs) json["runs"].push_back(toJson(run, report));
  for (const auto& [backend, title, reason] : report.skipped) {
    json["skipped"].push_back({{"backend", backend}, {"title", title}, {"reason", reason}});
  }
  return json;
}

Result<Report> reportFromJson(const Json& json) {
  Report report{.text = problemFromJson(json.at("problem")),
                .flop = json.at("flop"),
                .bytes = json.at("bytes"),
                .processor = json.at("machine").at("processor"),
                .threads = json.at("machine").at("threads"),
                .command = json.at("command")};
  MATLENS_TRY(report.shapeA, readShape(json.at("shape_a")));
  MATLENS_TRY(report.shapeB, readShape(json.at("shape_b")));
  MATLENS_TRY(report.shapeAddend, readShape(json.at("shape_addend")));
  MATLENS_TRY(report.shape, readShape(json.at("shape")));
  // A document without the type of each tensor has one for all.
  for (const auto& [name, member] : typeFields) {
    MATLENS_TRY(report.types.*member,
                parseDType(json.value(name, json.at("dtype").get<std::string>())));
  }
  for (const Json& entry : json.at("runs")) {
    MATLENS_TRY(Run run, readRun(entry, report.shape));
    report.runs.push_back(std::move(run));
  }
  for (const Json& entry : json.at("skipped")) {
    report.skipped.push_back({entry.at("backend"), entry.at("title"), entry.at("reason")});
  }
  return report;
}

std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace matlens
