#pragma once

#include "core/configs/section.h"
#include "core/schema/spec.h"

namespace lrlab {

struct TimmSchedule {
    Timeline timeline;
    Spec rate;
};

/// What `create_scheduler_v2` makes of train.py's arguments, at that peak and with epochs of `epoch` updates.
TimmSchedule timmSchedule(const Section& arguments, double peak, Step epoch);

} // namespace lrlab
