#include "core/lab/stored_run.h"

#include "core/base/files.h"
#include "core/store/run_folder.h"

#include <charconv>
#include <utility>

namespace lrlab {
namespace fs = std::filesystem;
namespace {

std::string bytesIfAny(const fs::path& file) {
    std::error_code gone;
    return fs::exists(file, gone) ? readFile(file, std::numeric_limits<std::ptrdiff_t>::max()) : "";
}

} // namespace

StoredRun::StoredRun(fs::path folder, const fs::path& home, RunEntry& entry) : folder_(std::move(folder)) {
    KeptRun kept = readKeptRun(folder_, home);
    written_ = extentOf(*kept.result);
    card_ = kept.card;
    for (const ResultPtr& repeat : kept.repeats) {
        repeats_.insert(repeat->id);
    }
    entry = {{kept.result, kept.design}, kept.card, entry.number, std::move(kept.repeats)};
    entry.log = kept.log;
    writtenLog_ = kept.log ? std::optional(stateOf(*kept.log)) : std::nullopt;
    entry.weightsFile = fs::exists(folder_ / weightsFileName) ? folder_ / weightsFileName : "";
}

StoredRun::LogState StoredRun::stateOf(const LoggedRun& log) {
    std::vector<std::pair<Step, std::string>> ends;
    for (const LoggedSeries& series : log.content().allSeries()) {
        ends.emplace_back(series.points.end(), exact(series.points.last().value_or(0)));
    }
    return {log.settings, std::move(ends), log.isPartial()};
}

bool StoredRun::isRecentFor(const LoggedRun& log) const {
    return card_ && writtenLog_ && std::get<LogSettings>(*writtenLog_) == log.settings &&
           std::chrono::steady_clock::now() - logWrittenAt_ < std::chrono::minutes(1);
}

void StoredRun::updateLog(const KeptRun& kept) {
    if (LogState state = stateOf(*kept.log); state != writtenLog_) {
        writeKeptRun(folder_, kept);
        writtenLog_ = std::move(state);
        logWrittenAt_ = std::chrono::steady_clock::now();
    } else if (card_ != kept.card) {
        amendRunCard(folder_, kept, card_.value_or(kept.card));
    }
    card_ = kept.card;
}

void StoredRun::update(const RunEntry& entry) {
    const KeptRun kept{entry, entry.result, entry.design, {}, entry.log};
    if (entry.log) {
        updateLog(kept);
        return;
    }
    if (lacksSteps(*entry.result)) {
        if (entry.training) {
            const RunRecord& record = entry.training->record();
            writeKeptRun(folder_, kept, {record.weights, record.checkpoint, record.average});
        } else {
            const auto beside = [source = entry.weightsFile.parent_path()](const char* name) {
                return source.empty() ? "" : bytesIfAny(source / name);
            };
            writeKeptRun(
                folder_, kept,
                {bytesIfAny(entry.weightsFile), beside(checkpointFileName), beside(averageFileName)});
        }
        written_ = extentOf(*entry.result);
    } else if (card_ != kept.card && written_ == extentOf(*entry.result)) {
        amendRunCard(folder_, kept, card_.value_or(kept.card));
    }
    card_ = written_ == extentOf(*entry.result) ? kept.card : card_;
    for (const ResultPtr& repeat : entry.repeats) {
        if (lacks(repeat)) {
            writeRepeat(folder_, *repeat);
            repeats_.insert(repeat->id);
        }
    }
}

bool StoredRun::lacksSteps(const RunResult& result) const {
    // One that is continued with no checkpoint starts over, and is no news until it has caught up.
    return written_ != extentOf(result) &&
           (!written_ || result.steps() >= written_->first || result.isComplete());
}

bool StoredRun::lacks(const ResultPtr& repeat) const {
    return repeat->isComplete() && !repeats_.contains(repeat->id);
}

bool StoredRun::isBehind(const RunEntry& entry) const {
    return !card_ || card_->title != entry.title || card_->pinned != entry.pinned ||
           (entry.log ? stateOf(*entry.log) != writtenLog_ : lacksSteps(*entry.result)) ||
           std::ranges::any_of(entry.repeats, [this](const ResultPtr& repeat) { return lacks(repeat); });
}

void StoredRun::withdraw() {
    if (std::exchange(card_, std::nullopt)) {
        removeRunCard(folder_);
    }
}

bool isKept(const RunEntry& entry) {
    return (!entry.current || entry.keepsRun) && (entry.result->steps() > 0 || entry.log);
}

std::map<int, fs::path> runFoldersIn(const fs::path& folder) {
    std::map<int, fs::path> folders;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
        const std::string name = entry.path().filename();
        int number = 0;
        std::from_chars(name.data(), name.data() + name.size(), number);
        if (number > 0 && number < 1'000'000'000 && cat(number) == name && holdsKeptRun(entry.path())) {
            folders[number] = entry.path();
        }
    }
    return folders;
}

} // namespace lrlab
