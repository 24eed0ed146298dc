#pragma once

#include "core/configs/rate_shape.h"
#include "core/configs/section.h"

namespace lrlab {

/// What every schedule of Transformers is given.
struct TransformersRun {
    double peak = 0;
    Step steps = 0;
    Step warmup = 0;
    /// The warm-up as a project spells it: a share of the run where that gives the same count.
    Json warmupDuration;
};

/// The rate under the schedule of that name, which is at `path`.
Spec transformersRate(const std::string& type, const std::string& path, const Section& kwargs,
                      const TransformersRun& run, Strings& notices);

struct TransformersSchedule {
    std::string type;
    Json kwargs = Json::object();
};

/// Those that are like the shape, whose warm-up and peak they are to be given.
std::vector<TransformersSchedule> transformersSchedulesLike(const RateShape& shape, Step steps);

} // namespace lrlab
