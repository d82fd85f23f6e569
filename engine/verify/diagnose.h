#pragma once

#include "engine/verify/hypotheses.h"
#include "engine/verify/rule.h"
#include "engine/verify/verdict.h"

namespace matlens {

/// Gives a verdict whose elements have been counted its grade, diagnoses and region. Of `levels`,
/// only those of wrong elements need be set. Returns how well a fault explains the output.
Fit diagnose(const Rule& rule, const Tensor& output, const ErrorLevel* levels,
             const Progress& progress, Verdict& verdict);

}  // namespace matlens
