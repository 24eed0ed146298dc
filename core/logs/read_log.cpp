#include "core/logs/read_log.h"

#include "core/base/long_work.h"
#include "core/logs/log_reader.h"

#include <algorithm>

namespace lrlab {
namespace {

std::string listingOf(const std::vector<ListedRun>& runs) {
    Strings names;
    for (const ListedRun& run : runs) {
        names.push_back(quote(run.name));
    }
    return cat("there are ", counted(std::ssize(runs), "run"), ": ", listed(names));
}

} // namespace

SeveralRuns::SeveralRuns(std::vector<ListedRun> found)
    : InputError("", listingOf(found)), runs(std::move(found)) {}

LogPtr readLog(LogSettings settings, std::optional<Step> designEpoch) {
    LogReader reader(settings.address.path, settings.address.run);
    auto log = std::make_shared<LoggedRun>(std::move(settings));
    LongWork work("reading the log");
    for (double share = 0; share < 1;) {
        const LogNews news = reader.next().value_or(LogNews());
        if (!news.runs.empty()) {
            throw SeveralRuns(news.runs);
        }
        if (!news.failure.empty()) {
            throw InputError("", news.failure);
        }
        const LogPtr other = log->take(news);
        log = other ? other : log;
        share = news.share;
        work.reach(std::llround(1000 * share), 1000);
    }
    if (log->content().empty()) {
        const Strings notices = log->content().notices();
        throw InputError("", notices.empty() ? "the log has no numbers yet" : notices.front());
    }
    for (const std::optional<Strings>& names : log->settings.choices.series) {
        for (const std::string& name : names.value_or(Strings())) {
            if (!log->content().find(name)) {
                Strings known;
                std::ranges::transform(log->content().allSeries(), std::back_inserter(known),
                                       &LoggedSeries::name);
                throw InputError("", unknownName("series", name, known));
            }
        }
    }
    log->refresh(designEpoch);
    return log;
}

} // namespace lrlab
