#include "core/logs/log_reader.h"

#include "core/base/cause.h"
#include "core/base/input_error.h"
#include "core/data/data_file.h"
#include "core/logs/file_tail.h"
#include "core/logs/log_search.h"

#include <algorithm>
#include <utility>

namespace lrlab {
namespace fs = std::filesystem;
namespace {

/// A trainer gives every run's file, and often its folder, the same name.
std::string titleOf(const FoundRun& run, const fs::path& root) {
    if (!run.id.empty()) {
        return run.name;
    }
    fs::path path = run.path;
    const Strings usual{
        "metrics.csv", "results.csv", "summary.csv", "scalars.json",       "vis_data", "log.txt",
        "log.json",    "logs",        "tensorboard", "trainer_state.json", "tb",       "trainer_log.jsonl"};
    while (path.has_relative_path() && (std::ranges::count(usual, path.filename().string()) > 0 ||
                                        path.filename().string().starts_with("events.out."))) {
        path = path.parent_path();
    }
    std::string near = path.lexically_relative(root).string();
    const std::string name = path.filename();
    if (!near.empty() && !near.starts_with('.')) {
        return near;
    }
    return name.starts_with("version_") || name.starts_with("checkpoint-")
               ? (path.parent_path().filename() / name).string()
               : name;
}

/// Of a run in Lightning's `version_N`; empty until the next version has a log.
std::string successorOf(const FoundRun& run) {
    constexpr std::string_view prefix = "version_";
    for (const fs::path& folder : {run.path, run.path.parent_path()}) {
        const std::string name = folder.filename();
        if (const auto number =
                name.starts_with(prefix) ? parseNumber(name.substr(prefix.size())) : std::nullopt) {
            const fs::path next = folder.parent_path() / cat(prefix, *number + 1);
            const fs::path log = folder == run.path ? next : next / run.path.filename();
            std::error_code absent;
            return fs::exists(log, absent) && looksLikeLog(log) ? legible(log) : "";
        }
    }
    return {};
}

} // namespace

void LogReader::open(const FoundRun& run) {
    run_ = run;
    source_ = run.format->open(run);
    sink_ = std::make_unique<LogSink>();
    sink_->facts().format = run.format->label;
    sink_->facts().title = legible(titleOf(run, fs::absolute(path_).lexically_normal()));
    sink_->facts().run = run.name;
    points_ = 0;
    startsOver_ = true;
}

bool LogReader::find(LogNews& news) {
    std::error_code absent;
    searchedAt_ = fs::last_write_time(path_, absent);
    const std::vector<FoundRun> runs = findRuns(path_);
    if (runs.size() > 1 && runName_.empty()) {
        for (const FoundRun& run : runs) {
            news.runs.push_back({run.name, run.format->label, run.writtenAt});
        }
        return false;
    }
    open(runNamed(runs, runName_));
    return true;
}

/// As a Trainer's folder does with its first checkpoint.
bool LogReader::hasBecomeAnother() try {
    std::error_code absent;
    const fs::file_time_type changedAt = fs::last_write_time(path_, absent);
    if (!runName_.empty() || std::exchange(searchedAt_, changedAt) == changedAt ||
        !fs::is_directory(path_, absent)) {
        return false;
    }
    const std::vector<FoundRun> runs = findRuns(path_);
    if (runs.size() > 1 || (runs.front().path == run_.path && runs.front().format == run_.format)) {
        return false;
    }
    open(runs.front());
    return true;
} catch (const InputError&) {
    return false;
}

double LogReader::ageOf(const LogNews& news) {
    constexpr double ofAnyDate = 1e9;
    constexpr double mostSkew = 3600;
    const double now =
        std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
    if (!news.points.empty()) {
        lastEntryAt_ = news.points.back().time;
    }
    // Another machine's clock may be off, but what has grown since the last look is new.
    if (told_.share == 1 && told_.failure.empty() && !news.startsOver && !news.points.empty()) {
        return 0;
    }
    // A copy is newer than its entries.
    const bool isCopy = lastEntryAt_ > ofAnyDate && lastEntryAt_ + mostSkew < sink_->writtenAt();
    return std::max(0.0, now - (isCopy ? lastEntryAt_ : sink_->writtenAt()));
}

LogNews LogReader::read() {
    LogNews news;
    if (!source_ && !find(news)) {
        return news;
    }
    if (std::error_code absent; (told_.share < 1 || !hasBecomeAnother()) && !fs::exists(run_.path, absent)) {
        source_.reset();
        throw InputError("", "it is gone");
    }
    double share = 0;
    try {
        share = source_->read(*sink_);
    } catch (const FileReplaced&) {
        open(FoundRun(run_));
    }
    if (std::string& successor = sink_->facts().successor; successor.empty()) {
        successor = successorOf(run_);
    }
    news = sink_->take();
    points_ += std::ssize(news.points);
    if (points_ > limits::logPoints) {
        throw InputError("", cat("the log has more than ", grouped(limits::logPoints), " values"));
    }
    news.share = share;
    news.startsOver = std::exchange(startsOver_, false);
    news.age = ageOf(news);
    if (share == 1 && !news.points.empty() && std::isnan(news.points.back().time)) {
        news.lastWrittenAt = sink_->writtenAt();
    }
    return news;
}

std::optional<LogNews> LogReader::next() {
    LogNews news;
    try {
        news = read();
    } catch (const std::exception& error) {
        news.failure = legible(causeOf(error));
    }
    const bool isSame = !news.startsOver && news.points.empty() && news.names.empty() && news.share == 1 &&
                        told_.share == 1 && news.facts == told_.facts && news.failure == told_.failure &&
                        news.runs.size() == told_.runs.size();
    told_ = {.facts = news.facts, .share = news.share, .runs = news.runs, .failure = news.failure};
    return isSame ? std::nullopt : std::optional(std::move(news));
}

} // namespace lrlab
