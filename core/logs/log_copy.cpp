#include "core/logs/log_copy.h"

#include "core/base/json_values.h"
#include "core/logs/news_text.h"

#include <algorithm>

namespace lrlab {
namespace {

constexpr Step mostOfChosen = 20'000;
constexpr Step mostOfAllOthers = 100'000;
constexpr std::array roleKeys{"lr", "loss", "val_loss", "val_accuracy", "lanes"};

/// Evenly spaced ones and the last, in the order of their writing, from which the places of epochs are found
/// again.
LogNews thinned(const LoggedRun& log) {
    const LogContent& content = log.content();
    const Step share = std::clamp<Step>(mostOfAllOthers / std::max<Step>(1, std::ssize(content.allSeries())),
                                        10, mostOfChosen);
    LogNews news{.startsOver = true, .facts = content.facts(), .share = log.isPartial() ? 0.0 : 1.0};
    news.facts.notices = content.notices();
    std::vector<std::pair<Step, LogPoint>> placed;
    for (const LoggedSeries& series : content.allSeries()) {
        const bool isChosen = std::ranges::any_of(log.roles().series, [&](const Strings& names) {
            return std::ranges::count(names, series.name) > 0;
        });
        const Step count = series.points.size();
        const Step stride =
            series.lags() ? 1 : std::max<Step>(1, stairCount(count, isChosen ? mostOfChosen : share));
        const auto id = static_cast<std::uint32_t>(news.names.size());
        news.names.push_back(series.name);
        for (Step index = 0; index < count;
             index = index + 1 < count ? std::min(index + stride, count - 1) : count) {
            const Step place = series.placeOf(index);
            const RunClock& clock = content.clock().clock();
            const bool isTimed = series.leads && clock.seconds() > 0;
            placed.push_back({2 * place + (series.lags() ? 1 : 0),
                              {id, series.points.stepAt(index), series.points.values()[index],
                               isTimed ? clock.secondsAt(static_cast<double>(place + 1)) : std::nan("")}});
        }
    }
    std::ranges::stable_sort(placed, {}, &std::pair<Step, LogPoint>::first);
    std::ranges::transform(placed, std::back_inserter(news.points), &std::pair<Step, LogPoint>::second);
    return news;
}

template <class Value> void put(Json& json, const char* key, const std::optional<Value>& value) {
    if (value) {
        json[key] = *value;
    }
}

template <class Value> void get(const Json& json, const char* key, std::optional<Value>& value) {
    if (json.contains(key)) {
        value = json.at(key).get<Value>();
    }
}

} // namespace

Json copyOf(const LoggedRun& log) {
    const auto& [address, choices, locksPast] = log.settings;
    Json settings{{"path", address.path}, {"run", address.run}, {"engine", address.engine}};
    for (std::size_t i = 0; i < roleKeys.size(); ++i) {
        put(settings, roleKeys.at(i), choices.series.at(i));
    }
    put(settings, "counts_epochs", choices.countsEpochs);
    put(settings, "steps_per_epoch", choices.epochSteps);
    put(settings, "locks_past", locksPast);
    Json copy = jsonOf(thinned(log));
    copy["settings"] = std::move(settings);
    return copy;
}

LogPtr logOfCopy(const Json& copy) {
    LogNews news = newsOf(copy);
    const Json& given = copy.at("settings");
    LogSettings settings{{given.at("path"), given.at("run"), given.at("engine")}};
    for (std::size_t i = 0; i < roleKeys.size(); ++i) {
        get(given, roleKeys.at(i), settings.choices.series.at(i));
    }
    get(given, "counts_epochs", settings.choices.countsEpochs);
    get(given, "locks_past", settings.locksPast);
    if (given.contains("steps_per_epoch")) {
        settings.choices.epochSteps = wire::whole(given, "steps_per_epoch", 1, limits::scheduleSteps);
    }
    auto log = std::make_shared<LoggedRun>(settings);
    news.age = HUGE_VAL;
    log->take(news);
    // A project may be anyone's, so opening one starts no connection.
    if (settings.address.path.empty() || !settings.address.engine.empty()) {
        log->stopFollowing();
    }
    log->refresh({});
    return log;
}

} // namespace lrlab
