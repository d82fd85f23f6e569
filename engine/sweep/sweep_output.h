#pragma once

#include <nlohmann/json_fwd.hpp>

#include "engine/sweep/sweep.h"

// A sweep's findings for people, scripts and CI.
namespace matlens {

/// "212 of 400 cases failed."
std::string summarize(const SweepReport& report);
/// The verdict's message, each diagnosis and what the kernel printed, a line or more each.
std::string describeOutcome(const Outcome& outcome);
std::string describeSweep(const SweepReport& report);

nlohmann::ordered_json toJson(const SweepReport& report);
std::string toJunit(const SweepReport& report);
/// One row for each case.
std::string toCsv(const SweepReport& report);

}  // namespace matlens
