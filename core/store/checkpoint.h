#pragma once

#include "core/models/task.h"
#include "core/store/safetensors.h"

// A checkpoint is a safetensors file; docs/command-line.md gives its layout. Its keys hold parameters' names
// and no group's, so it survives regrouping.
namespace lrlab {

/// Where a run stands. Batch order and all other randomness are functions of these.
struct CheckpointHeader {
    /// The updates taken, and so the next step.
    Step step = 0;
    std::int64_t seed = 0;
    /// Which rows are trained on, and how they are batched, in words that are equal when those are.
    std::string rows;
    std::string batching;
    /// Of the user's data or script, only the editions.
    DataInfo data;
};

/// As a header's `rows`.
std::string rowsText(const Spec& data);
CheckpointHeader checkpointHeader(const Task& task, const DataInfo& data, Step step);
Metadata checkpointMetadata(const CheckpointHeader& header);

struct Checkpoint {
    CheckpointHeader header;
    StoredTensors tensors;
};

/// Throws an InputError when the file is not a whole checkpoint. The result points into `file`.
Checkpoint parseCheckpoint(std::string_view file);

inline constexpr const char* modelPrefix = "model/";
/// Before the parameters of a run's `ema`.
inline constexpr const char* averagePrefix = "ema/";
/// The slot that every optimizer has for each parameter that it trains.
inline constexpr const char* countsSlot = "counts";

inline std::string optimizerKey(const std::string& parameter, const Kind& optimizer, std::string_view slot) {
    return cat("optimizer/", parameter, "/", optimizer.name, "/", slot);
}

} // namespace lrlab
