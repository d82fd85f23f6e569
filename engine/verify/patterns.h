#pragma once

#include "engine/verify/survey.h"

// Faults that show in where the wrong elements lie and what they hold, whatever caused them.
namespace matlens {

std::optional<Diagnosis> findUnwritten(const Survey& survey, const Geometry& geometry);
std::optional<Diagnosis> findEdge(const Survey& survey, const Geometry& geometry);
std::optional<Diagnosis> findIsolated(const Survey& survey, const Geometry& geometry);
/// The right product with something unrelated added to it.
std::optional<Diagnosis> findLeftovers(const Survey& survey);

struct IndexLimit {
  Diagnosis diagnosis;
  bool striking;  ///< Not a place where other faults begin by chance.
};
std::optional<IndexLimit> findIndexLimit(const Survey& survey, const Geometry& geometry,
                                         const Tensor& output);

}  // namespace matlens
