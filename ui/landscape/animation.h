#pragma once

#include "ui/lab/playhead.h"
#include "ui/plotting/plot_parts.h"

namespace lrlab::ui {

/// Asks where, and saves a play of `picture` above `losses` as a GIF of 1280 × 720. It reports through
/// `picture`.
void chooseAndSaveAnimation(Plot& picture, Plot& losses, Playhead& playhead);

} // namespace lrlab::ui
