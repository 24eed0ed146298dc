#pragma once

#include "core/base/limits.h"
#include "core/base/text.h"

#include <cmath>
#include <map>

// What a reader of a log tells whoever keeps its values. It is the same from a thread and from another
// machine.
namespace lrlab {

namespace limits {

inline constexpr std::size_t logSeries = 20'000;
inline constexpr std::size_t logNameBytes = 500;
inline constexpr Step logPoints = 100'000'000;

} // namespace limits

/// Where a run's log is.
struct LogAddress {
    /// A file or a folder.
    std::string path;
    /// Empty where the path has only one.
    std::string run;
    /// The name of the engine on whose machine it lies; empty for this one.
    std::string engine;

    bool operator==(const LogAddress&) const = default;
};

struct LogPoint {
    /// Counted in the order of the log's names.
    std::uint32_t series = 0;
    Step step = 0;
    double value = 0;
    /// In seconds from any start; NaN when the log does not say.
    double time = std::nan("");
};

/// What a log says of itself.
struct LogFacts {
    /// Such as `TensorBoard`.
    std::string format;
    std::string title;
    /// As its folder lists it.
    std::string run;
    bool countsEpochs = false;
    /// The steps that the run is to take; 0 when it does not say.
    Step length = 0;
    bool hasEnded = false;
    /// Their folders, by the count of steps taken.
    std::map<Step, std::string> checkpoints;
    /// The log that its trainer began next, as Lightning does when it resumes; empty for none.
    std::string successor;
    /// Damage, and what was left out or assumed.
    Strings notices;

    bool operator==(const LogFacts&) const = default;
};

/// One of a folder's runs.
struct ListedRun {
    std::string name;
    std::string format;
    /// In seconds from 1970.
    double writtenAt = 0;
};

struct LogNews {
    /// All that was told before is void.
    bool startsOver = false;
    /// Those that are new.
    Strings names;
    /// As they were written, so steps may go back.
    std::vector<LogPoint> points;
    LogFacts facts;
    /// How much of the log has been read; 1 for all that there is yet.
    double share = 1;
    /// In seconds since it was last written to.
    double age = 0;
    /// Stands in for the time of its last point, where it has none; else NaN.
    double lastWrittenAt = std::nan("");

    /// In place of all that, the runs to choose from,
    std::vector<ListedRun> runs;
    /// or why it cannot be read now.
    std::string failure;
};

} // namespace lrlab
