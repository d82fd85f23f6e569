#pragma once

#include <nlohmann/json.hpp>

#include "engine/run/report.h"

// The JSON that scripts rely on and documents store. docs/command-line.md lists the fields.
namespace matlens {

using Json = nlohmann::ordered_json;

Json toJson(const Error& error);
Json toJson(const TensorTypes& types);
Json toJson(const ProblemText& text);
Json toJson(const Report& report);
Json toJson(const Verdict& verdict, const Shape& shape);

/// These throw Json::exception on a missing or mistyped field.
ProblemText problemFromJson(const Json& json);
Result<Report> reportFromJson(const Json& json);

std::string dump(const Json& json);

}  // namespace matlens
