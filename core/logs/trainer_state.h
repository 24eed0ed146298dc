#pragma once

#include "core/logs/file_tail.h"
#include "core/logs/log_news.h"

// The `trainer_state.json` files of Transformers' Trainer, each of which has the whole history until then.
namespace lrlab {

struct TrainerState {
    LogNews history;
    Step steps = 0;
    /// False while it is being written, or when it is damaged.
    bool isWhole = false;
    std::filesystem::path file;
    FileStamp stamp;
};

/// Of the states in one folder, the one that the run is on. `files` has the highest checkpoint last. Those of
/// a course that was abandoned may be higher, and a copy's times say nothing.
TrainerState presentStateOf(const std::vector<std::filesystem::path>& files);

/// Whether two logs could have both for one value. Events have only a float's digits, and lines round the
/// loss.
bool areAlike(double one, double other, bool isLoss);

} // namespace lrlab
