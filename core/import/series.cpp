#include "core/import/series.h"

#include "core/import/import_format.h"

#include <set>

namespace lrlab::importing {
namespace {

/// A table does not name its optimizer, so this is the commonest one with those channels.
Spec optimizerWith(bool momentum, bool beta2) {
    return optimizerOf(momentum ? (beta2 ? "adamw" : "sgd") : (beta2 ? "adadelta" : "adagrad"));
}

bool hasStep(const CurveSamples& samples, Step step) {
    return std::ranges::binary_search(samples, step, {}, &CurveSample::step);
}

/// One for each stretch of steps with the same channels; empty when they change too often to mean that.
Optimizers switchesOf(const PerChannel<CurveSamples>& channels) {
    Optimizers optimizers;
    std::pair<bool, bool> before;
    for (const CurveSample& rate : channels[Channel::Lr]) {
        const std::pair now(hasStep(channels[Channel::Momentum], rate.step),
                            hasStep(channels[Channel::Beta2], rate.step));
        if (optimizers.empty() || now != before) {
            const Spec optimizer = optimizerWith(now.first, now.second);
            optimizers.push_back(optimizers.empty() ? optimizer
                                                    : optimizer.with("at", Duration::ofSteps(rate.step)));
        }
        if (optimizers.size() > limits::optimizerStages) {
            return {};
        }
        before = now;
    }
    return optimizers;
}

/// With a value at each of the rate's steps. Those added are never applied, so they repeat a neighbour.
CurveSamples filled(const CurveSamples& samples, const CurveSamples& rates) {
    CurveSamples all;
    auto next = samples.begin();
    for (const CurveSample& rate : rates) {
        while (next + 1 != samples.end() && next[1].step <= rate.step) {
            ++next;
        }
        all.push_back({rate.step, next->value});
    }
    return all;
}

/// Rows numbered 1, 2, 3 and on were counted from 1, whereas a log's 10, 20, 30 says nothing about that.
bool countsFromOne(const Series& series) {
    return std::ranges::all_of(series.groups, [](const GroupSeries& group) {
        const CurveSamples& rates = group.channels[Channel::Lr];
        return rates.front().step == 1 && rates.back().step == std::ssize(rates) &&
               std::ranges::none_of(group.channels.items,
                                    [](const CurveSamples& samples) { return hasStep(samples, 0); });
    });
}

void forEachChannel(Series& series, const std::function<void(CurveSamples&)>& change) {
    for (GroupSeries& group : series.groups) {
        std::ranges::for_each(group.channels.items, change);
    }
}

Group groupOf(GroupSeries& own, const Series& series, Step steps, Strings& notices) {
    PerChannel<CurveSamples>& channels = own.channels;
    Group group{.name = own.name, .optimizers = series.gapsMeanAbsent ? switchesOf(channels) : Optimizers()};
    const std::string owner = series.groups.size() > 1 ? " of group " + quote(own.name) : "";
    if (group.optimizers.empty()) {
        group.optimizers = {optimizerWith(true, !channels[Channel::Beta2].empty())};
    }
    for (std::size_t i = 1; i < group.optimizers.size(); ++i) {
        notices.push_back(cat("the filled channels", owner, " change at step ",
                              group.optimizers[i].duration("at").text(),
                              ", which is read as a switch of optimizer"));
    }
    for (const Channel channel : allChannels) {
        CurveSamples& samples = channels[channel];
        if (samples.empty()) {
            continue;
        }
        if (group.optimizers.size() > 1 && (channel == Channel::Momentum || channel == Channel::Beta2)) {
            samples = filled(samples, channels[Channel::Lr]);
        }
        const std::string name = channelName(channel) + owner;
        group.curves[channel] = series.holdsUntil > 0 ? stairsThrough(samples)
                                                      : curveThrough(samples, series.stair, name, notices);
        if (const Step end = std::max(series.holdsUntil, (samples.back().step + 1) * series.stair);
            end != steps) {
            notices.push_back(cat(name, ": the values cover ", counted(end, "step"), " of a run of ",
                                  grouped(steps),
                                  end < steps ? ", so the last one holds" : ", so the rest go unused"));
        }
    }
    return group;
}

/// Moves what all groups share up to the project.
void hoistShared(Project& project) {
    std::vector<Group>& groups = project.groups;
    const auto allSame = [&](const auto& part) {
        return std::ranges::all_of(groups,
                                   [&](const Group& group) { return part(group) == part(groups.front()); });
    };
    project.optimizers = groups.front().optimizers;
    if (allSame([](const Group& group) -> auto& { return group.optimizers; })) {
        std::ranges::for_each(groups, [](Group& group) { group.optimizers.clear(); });
    }
    for (const Channel channel : allChannels) {
        if (allSame([channel](const Group& group) -> auto& { return group.curves[channel]; })) {
            project.curves[channel] = std::move(groups.front().curves[channel]);
            std::ranges::for_each(groups, [channel](Group& group) { group.curves[channel].reset(); });
        }
    }
}

} // namespace

void setFromSeries(Imported& imported, Series series, const ImportOptions& options) {
    Strings& notices = imported.notices;
    bool repeats = false;
    forEachChannel(series, [&](CurveSamples& samples) {
        const std::size_t count = samples.size();
        settle(samples, series.placeName);
        repeats |= samples.size() < count;
    });
    if (repeats) {
        notices.emplace_back("some steps are given twice with the same value, and are counted once");
    }
    const auto rateCount = [](const GroupSeries& group) { return group.channels[Channel::Lr].size(); };
    if (!series.gapsMeanAbsent) {
        requireSeveral(std::ranges::max_element(series.groups, {}, rateCount)->channels[Channel::Lr], "");
    }
    const Step first = countsFromOne(series) ? 1 : 0;
    if (first == 1) {
        notices.emplace_back("the rows count from 1 and lrlab counts from 0, so each is moved back by one");
    }
    Step span = series.holdsUntil;
    forEachChannel(series, [&](CurveSamples& samples) {
        std::ranges::for_each(samples, [first](CurveSample& sample) { sample.step -= first; });
        span = std::max(span, samples.empty() ? 0 : (samples.back().step + 1) * series.stair);
    });
    Project& project = imported.project;
    project.length = Duration::ofSteps(options.steps.value_or(span));
    std::set<std::string> kinds;
    for (GroupSeries& own : series.groups) {
        Group& group =
            project.groups.emplace_back(groupOf(own, series, options.steps.value_or(span), notices));
        group.match = {&own == &series.groups.back() ? "*" : replaceAll(group.name, "[", "?") + ".*"};
        for (const Spec& optimizer : group.optimizers) {
            kinds.insert(optimizer.kind().name);
        }
    }
    hoistShared(project);
    notices.push_back("the file does not name an optimizer; assumed " +
                      join({kinds.begin(), kinds.end()}, ", "));
    if (project.groups.size() > 1) {
        notices.emplace_back(
            "the table does not say which parameters a group has, so each match is made up from its name");
    } else if (foldedName(project.groups.front().name) == "all") {
        project.groups.clear();
    }
}

} // namespace lrlab::importing
