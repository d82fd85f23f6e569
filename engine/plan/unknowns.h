#pragma once

#include "engine/plan/inference.h"

// Unknown sizes get small stand-ins, so that one planner serves and the problem can be drawn.
namespace matlens {

/// Searches for stand-ins that meet every condition. If it finds none, the shapes will clash.
Problem withStandIns(Problem problem);

/// "D = 64", "E is a multiple of 12"
std::string describeCondition(const Condition& condition);
/// All of them, with semicolons between.
std::string describeConditions(const std::vector<Condition>& conditions);

/// "B=2, T=3"
std::string describeStandIns(const Problem& problem);

}  // namespace matlens
