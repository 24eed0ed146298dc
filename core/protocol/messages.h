#pragma once

#include "core/base/vector2.h"
#include "core/models/task.h"
#include "core/optimizers/stage.h"
#include "core/results/run_status.h"
#include "core/results/sharpness.h"

#include <algorithm>
#include <functional>
#include <memory>

// What a client and an engine say to each other. docs/protocol.md gives the JSON.
namespace lrlab {

inline constexpr int protocolVersion = 1;

struct GroupSetup {
    std::string name;
    Strings parameters;
    Stages stages;
    /// Which of a table's curves each channel follows.
    PerChannel<std::optional<std::size_t>> curves;
    double lrScale = 1;
    /// At or past the run's end for a group that stays frozen.
    Step thawsAt = 0;
    bool sparesNorms = false;
};

/// What is measured of a run's weights, before its first step, before each multiple of `every` and after its
/// last. None of it changes the run.
struct Probes {
    /// 0 for no probes.
    Step every = 0;
    /// How many training rows, always the same, stand for the loss.
    std::int64_t rows = 0;
    /// The sides of the grids; 0 for none.
    std::int64_t boundarySide = 0;
    std::int64_t sliceSide = 0;
    bool sharpness = false;
};

struct RunSetup {
    RunId run = 0;
    Task task;
    std::vector<GroupSetup> groups;
    Step steps = 0;
    /// 0 for only after the last step; empty for never.
    std::optional<Step> validateEvery;
    bool sendWeights = false;
    bool sendCheckpoint = false;
    /// About how many steps lie between two samples of each group; 0 for none.
    Step statisticsEvery = 0;
    /// The step of the checkpoint that it goes on from.
    std::optional<Step> resumesAt;
    /// The run that kept that checkpoint in the engine; 0 when it was sent as a file.
    RunId resumesFrom = 0;
    /// Keeps checkpoints in the engine as it goes, in place of those of the last run that did.
    bool keepsCheckpoints = false;
    /// It is one of many, so it takes one core even if it starts alone.
    bool sharesCores = false;
    Probes probes;
    /// The run that it goes on from was stopped inside the validation of its last step.
    bool validatesFirst = false;
};

/// The next piece of a named file. It travels both ways.
struct FilePiece {
    RunId run = 0;
    std::string name;
    std::string bytes;
};

inline constexpr const char* weightsPiece = "weights";
inline constexpr const char* averagePiece = "weights_ema";
inline constexpr const char* checkpointPiece = "checkpoint";

/// Hands the file to `send` in pieces that each fit a message.
void sendInPieces(RunId run, const char* name, std::string_view file,
                  const std::function<void(FilePiece)>& send);

/// One update of one group.
struct GroupSample {
    Step step = 0;
    std::size_t group = 0;
    /// Of the step's own gradient, before clipping and decay.
    double gradientNorm = 0;
    /// The norm of the change over that of the weights before it; NaN when those are all 0.
    double updateRatio = 0;
    /// The root mean square of the change; NaN from an engine that does not say.
    double stepSize = std::numeric_limits<double>::quiet_NaN();
    /// The design's rate times the optimizer's own estimate; NaN unless it makes one.
    double chosenRate = std::numeric_limits<double>::quiet_NaN();
};

namespace request {

struct Describe {
    RunId run = 0;
    Task task;
};

/// Asks how the user's own data reads. The answer is `Inspected`.
struct Inspect {
    RunId run = 0;
    Spec data;
};

struct Start {
    std::vector<RunSetup> runs;
};

/// The values of every curve from step `first` on. It replaces what was sent for steps not yet taken.
struct Table {
    RunId run = 0;
    Step first = 0;
    std::vector<Numbers> curves;
};

/// Takes back the values that were sent from `step` on, so that the run waits there unless it is past.
struct Hold {
    RunId run = 0;
    Step step = 0;
};

struct Pause {
    RunId run = 0;
    bool paused = true;
};

/// Asks for the files that the run is to send at its end, as they are now. The run goes on.
struct Snapshot {
    RunId run = 0;
};

struct Cancel {
    RunId run = 0;
    /// False to do without the files that the run was to send.
    bool sendFiles = true;
    /// Both files, even for a run that was to send none.
    bool toResume = false;
};

} // namespace request

namespace event {

struct Hello {
    int protocol = protocolVersion;
    std::string engine;
    /// As `--device` spells it.
    std::string device;
    std::string deviceName;
    /// Why an NVIDIA card that is present is not in use; else empty.
    std::string deviceNote;
    Strings capabilities;
    /// How many runs it works on at once.
    std::int64_t runsAtOnce = 1;
    /// The bytes that its runs may take together; 0 when it does not say.
    double memory = 0;

    bool can(std::string_view capability) const { return std::ranges::count(capabilities, capability) > 0; }
};

struct Described {
    RunId run = 0;
    Description description;
};

struct Inspected {
    RunId run = 0;
    std::shared_ptr<const Inspection> inspection;
};

/// The engine is reading the data that a run or a question needs.
struct Loading {
    RunId run = 0;
    double share = 0;
};

/// The run does not go on from its checkpoint as it would have without the break.
struct Inexact {
    RunId run = 0;
    std::string reason;
};

/// The run's engine is lost, and it is to start again on another. No engine sends this; a pool does.
struct Moved {
    RunId run = 0;
};

struct Metrics {
    RunId run = 0;
    Step first = 0;
    /// Before each update.
    Numbers loss;
    /// Other values of each step, such as a surface's `x` and `y`.
    std::map<std::string, Numbers> extras;
    /// Spent on this run so far, without loading and pauses.
    double seconds = 0;
};

/// Measured after the update of `step`.
struct Validation {
    RunId run = 0;
    Step step = 0;
    double loss = 0;
    double accuracy = 0;
    /// Other measures by name, such as a regression's `val_rmse`.
    std::map<std::string, double> extras;
};

/// The engine is inside a long validation.
struct Validating {
    RunId run = 0;
    double share = 0;
    /// As in `Metrics`.
    double seconds = 0;
};

struct Statistics {
    RunId run = 0;
    std::vector<GroupSample> samples;
};

/// What a classifier of two inputs predicts just before `step`.
struct Boundary {
    RunId run = 0;
    Step step = 0;
    /// The grid has `side` points each way, with its outermost on the region's edges.
    Region region;
    std::int64_t side = 0;
    std::int64_t classes = 0;
    /// Probabilities in 255ths: for each row from the lowest, for each point from the left, for each class.
    std::string shares;
    /// In a run's first one, some training rows: two inputs and a class each.
    Numbers examples;
};

using Sharpness = SharpnessSample;

/// The loss on the plane through a run's last weights, along the two principal directions of its path.
struct LossSlice {
    RunId run = 0;
    /// The path: its steps, and where its weights lie over the plane, in the weights' own units.
    Numbers steps;
    Numbers across;
    Numbers up;
    /// The share of the path's variance along each direction.
    Vector2 explained;
    /// A grid as a boundary's.
    Region region;
    std::int64_t side = 0;
    Numbers loss;
};

/// The engine holds the run's checkpoint of just before `step`.
struct Kept {
    RunId run = 0;
    Step step = 0;
};

/// Answers a hold. All steps taken before it have been reported.
struct Held {
    RunId run = 0;
};

/// Answers a snapshot: the files since the last one are those of just before `step`.
struct SnapshotSent {
    RunId run = 0;
    Step step = 0;
};

/// Something that the user should know and that ends no run.
struct Notice {
    std::string message;
};

struct Ended {
    RunId run = 0;
    RunStatus status = RunStatus::Finished;
    double seconds = 0;
    /// The extras after the last update.
    std::map<std::string, double> extras;
};

/// The run has ended with an error. With run 0, the error concerns the engine or the connection.
struct Failed {
    RunId run = 0;
    std::string message;
    std::string field;
    bool badInput = false;
    /// Of an exception in the user's script.
    std::string traceback;

    std::string text() const { return field.empty() ? message : field + ": " + message; }
};

} // namespace event

using Request = std::variant<request::Describe, request::Inspect, request::Start, request::Table,
                             request::Hold, request::Pause, request::Snapshot, request::Cancel, FilePiece>;
using Event =
    std::variant<event::Hello, event::Described, event::Inspected, event::Loading, event::Inexact,
                 event::Moved, event::Metrics, event::Validation, event::Validating, event::Statistics,
                 event::Boundary, event::Sharpness, event::LossSlice, FilePiece, event::Kept, event::Held,
                 event::SnapshotSent, event::Notice, event::Ended, event::Failed>;

using SendRequest = std::function<void(Request)>;
using SendEvent = std::function<void(Event)>;

/// The run that an event is about, or 0.
inline RunId runOf(const Event& event) {
    return std::visit(
        [](const auto& message) -> RunId {
            if constexpr (requires { message.run; }) {
                return message.run;
            } else {
                return 0;
            }
        },
        event);
}

/// The exception being handled, as an event.
event::Failed currentFailure(RunId run);

/// Throws the failure as an InputError or a runtime_error.
[[noreturn]] void rethrow(const event::Failed& failure);

} // namespace lrlab
