#pragma once

#include "core/configs/wish.h"

namespace lrlab {

/// The changes that those keys mean for the wish's config.
Changes changesOf(const Keys& keys, const TrainerFormat& trainer, const Config& config);

/// The changes that, beside `others`, bring the trainer's rate nearest to the design's and keep its peak. Of
/// several that are exact it takes the fewest. Throws what the reader does, if it can read none.
Changes nearestRate(const Wish& wish, const TrainerFormat& trainer, const Changes& others);

} // namespace lrlab
