#include "core/logs/log_result.h"

#include <algorithm>

namespace lrlab {
namespace {

/// Trainers that count from 1 log at 10, 20, 30, and those that count from 0 at 0, 10, 20 or at 9, 19, 29.
Step firstNumberOf(const LogContent& content, const LogRoles& roles) {
    for (const Meaning meaning : {Meaning::Rate, Meaning::Loss}) {
        const LoggedSeries* series =
            roles.of(meaning).empty() ? nullptr : content.find(roles.of(meaning).front());
        if (!series || series->points.empty() || series->lags()) {
            continue;
        }
        const Step start = series->points.stepAt(0);
        const Step spacing = series->points.size() > 1 ? series->points.stepAt(1) - start : 1;
        if (start == 0 || (start > 1 && spacing > 1 && (start + 1) % spacing == 0)) {
            return 0;
        }
    }
    return roles.of(Meaning::Rate).empty() && roles.of(Meaning::Loss).empty() ? 0 : 1;
}

/// Some names are lrlab's own.
std::string laneName(const std::string& name) {
    return metric::isReserved(name) || std::ranges::count(metric::ofRegression, name) > 0 ? "logged " + name
                                                                                          : name;
}

} // namespace

std::vector<LogResult::Track> LogResult::tracksOf(const LogContent& content, const LogRoles& roles) {
    std::vector<Track> tracks;
    const auto add = [&](std::string_view name, const Strings& parts) {
        if (parts.empty() || std::ranges::count(tracks, name, &Track::name) > 0) {
            return;
        }
        Track track{std::string(name), parts, 0, content.find(parts.front())->lags()};
        for (const std::string& part : parts) {
            track.revision += content.find(part)->revision;
        }
        const auto isPercent = [](double value) { return value > 1; };
        if (name == metric::accuracy &&
            std::ranges::any_of(content.find(parts.front())->points.values(), isPercent)) {
            track.scale = 0.01;
        }
        tracks.push_back(std::move(track));
    };
    add(metric::loggedRate, roles.of(Meaning::Rate));
    add(metric::loss, roles.of(Meaning::Loss));
    add(metric::validationLoss, roles.of(Meaning::ValidationLoss));
    add(metric::accuracy, roles.of(Meaning::Accuracy));
    for (const std::string& name : roles.otherRates) {
        add(metric::ofGroup("lr", name), {name});
    }
    for (const std::string& name : roles.of(Meaning::Other)) {
        add(laneName(name), {name});
    }
    return tracks;
}

void LogResult::update(const LogContent& content, const LogRoles& roles, std::optional<Step> epochSteps) {
    const LogPlacing placing{firstNumberOf(content, roles),
                             roles.countsEpochs ? std::min(epochSteps.value_or(1), limits::scheduleSteps)
                                                : 1};
    if (std::vector<Track> tracks = tracksOf(content, roles); tracks != tracks_ || placing != placing_) {
        tracks_ = std::move(tracks);
        placing_ = placing;
        taken_.assign(tracks_.size(), 0);
        const std::optional<RunStatus> status = result_->status;
        result_ = std::make_shared<RunResult>();
        result_->status = status;
    }
    for (std::size_t i = 0; i < tracks_.size(); ++i) {
        const Track& track = tracks_[i];
        result_->extend(track.name, [&](Series& series) {
            taken_[i] = forEachSum(content, track.parts, taken_[i], [&](Step place, double value) {
                if (const Step step = placing.stepOf(place);
                    step >= series.end() && step < limits::scheduleSteps) {
                    series.add(step, track.scale * value);
                }
            });
        });
    }
    result_->clock = {};
    for (const auto& [steps, seconds] : content.clock().clock().marks()) {
        if (const Step taken = placing.stepOf(steps - 1) + 1;
            steps > 0 && taken > result_->clock.marks().back().steps) {
            result_->clock.add(taken, seconds - result_->clock.seconds());
        }
    }
    result_->seconds = result_->clock.seconds();
}

} // namespace lrlab
