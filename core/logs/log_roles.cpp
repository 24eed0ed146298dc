#include "core/logs/log_roles.h"

#include "core/tables/spelling.h"

#include <algorithm>
#include <ranges>

namespace lrlab {
namespace {

using Candidates = std::vector<const LoggedSeries*>;

/// The likeliest first. One with a single value is most likely a summary.
Candidates candidatesFor(const LogContent& content, Meaning meaning) {
    Candidates found;
    for (const LoggedSeries& series : content.allSeries()) {
        if (series.meaning == meaning && !series.points.empty()) {
            found.push_back(&series);
        }
    }
    std::ranges::stable_sort(found, {}, [](const LoggedSeries* series) {
        return std::tuple(series->points.size() == 1, series->doubt, series->lags(), series->name.size());
    });
    return found;
}

Strings namesOf(const auto& candidates) {
    Strings names;
    std::ranges::transform(candidates, std::back_inserter(names), &LoggedSeries::name);
    return names;
}

/// A detector logs the parts of its loss and no total.
Strings lossIn(const LogContent& content, Meaning meaning) {
    const Candidates found = candidatesFor(content, meaning);
    if (found.empty()) {
        return {};
    }
    const LoggedSeries& first = *found.front();
    const std::string folder = first.name.substr(0, first.name.find('/') + 1);
    const auto isPart = [&](const LoggedSeries* series) {
        const std::string part = series->name.substr(std::min(folder.size(), series->name.size()));
        return series->name.starts_with(folder) &&
               std::abs(series->points.size() - first.points.size()) <= 1 &&
               std::ranges::count(Strings{"box_loss", "cls_loss", "dfl_loss", "obj_loss", "seg_loss",
                                          "pose_loss", "kobj_loss", "giou_loss", "l1_loss", "sem_loss",
                                          "angle_loss", "rle_loss"},
                                  part) > 0;
    };
    Candidates parts;
    std::ranges::copy_if(found, std::back_inserter(parts), isPart);
    return isPart(&first) ? namesOf(parts) : Strings{first.name};
}

/// Of several groups', the one that is highest in the middle of the run. Ultralytics' biases start far above
/// the rest and come down to them, so a tie goes to the one that starts lowest.
Candidates ratesIn(const LogContent& content) {
    Candidates found = candidatesFor(content, Meaning::Rate);
    if (found.empty()) {
        return found;
    }
    const LoggedSeries& likeliest = *found.front();
    const Step middle = likeliest.points.stepAt(likeliest.points.size() / 2);
    std::erase_if(found, [&](const LoggedSeries* series) {
        return series->doubt >= likeliest.doubt + NameMeaning::ofPart || !series->points.at(middle);
    });
    const auto startsHigh = [&](const LoggedSeries* series) {
        return found.size() > 2 && series->points.values().front() > 2 * *series->points.at(middle) &&
               std::ranges::count_if(found, [&](const LoggedSeries* other) {
                   return other->points.values().front() >= series->points.values().front();
               }) == 1;
    };
    std::vector<std::tuple<bool, double, std::size_t>> order;
    for (const LoggedSeries* series : found) {
        const double level = *series->points.at(middle);
        order.emplace_back(startsHigh(series), std::isfinite(level) ? -level : 0, order.size());
    }
    const auto first = found.begin() + static_cast<std::ptrdiff_t>(std::get<2>(std::ranges::min(order)));
    std::rotate(found.begin(), first, first + 1);
    return found;
}

Strings usualLanes(const LogContent& content) {
    Strings lanes;
    for (const Strings& wanted :
         {Strings{"grad", "norm"}, Strings{"m", "ap50", "95"}, Strings{"m", "ap"}, Strings{"m", "io", "u"}}) {
        const auto found = std::ranges::find_if(content.allSeries(), [&](const LoggedSeries& series) {
            const Strings words = series.name.size() < 40 ? wordsOfName(series.name) : Strings();
            return words.size() <= wanted.size() + 2 && !std::ranges::search(words, wanted).empty();
        });
        if (found != content.allSeries().end()) {
            lanes.push_back(found->name);
        }
    }
    return lanes;
}

/// Keras and Ultralytics give the epoch as the step, whichever logger they write to.
bool namesShowEpochs(const LogContent& content, const LogRoles& roles) {
    const Strings& loss = roles.of(Meaning::Loss);
    if (loss.empty()) {
        return false;
    }
    const Series& points = content.find(loss.front())->points;
    const bool isTheirs =
        loss.front() == "epoch_loss" || loss.front() == "train/epoch_loss" ||
        (loss.front().starts_with("train/") && (content.find("lr/pg0") || content.find("x/lr0")));
    return isTheirs && !points.empty() && points.end() - points.stepAt(0) == points.size();
}

Strings guess(const LogContent& content, Meaning meaning) {
    switch (meaning) {
    case Meaning::Rate: return namesOf(ratesIn(content) | std::views::take(1));
    case Meaning::Loss:
    case Meaning::ValidationLoss: return lossIn(content, meaning);
    case Meaning::Accuracy: return namesOf(candidatesFor(content, meaning) | std::views::take(1));
    case Meaning::Other: return usualLanes(content);
    }
    return {};
}

} // namespace

LogRoles rolesOf(const LogContent& content, const LogChoices& choices) {
    constexpr std::size_t mostRates = 32;
    LogRoles roles;
    for (std::size_t i = 0; i < roles.series.size(); ++i) {
        const std::optional<Strings>& chosen = choices.series.at(i);
        roles.series.at(i) = chosen ? *chosen : guess(content, static_cast<Meaning>(i));
        std::erase_if(roles.series.at(i), [&](const std::string& name) { return !content.find(name); });
    }
    if (const Strings& rate = roles.of(Meaning::Rate); !rate.empty()) {
        roles.otherRates = namesOf(ratesIn(content) | std::views::take(mostRates));
        std::erase(roles.otherRates, rate.front());
    }
    roles.countsEpochs =
        choices.countsEpochs.value_or(content.facts().countsEpochs || namesShowEpochs(content, roles));
    return roles;
}

std::string rolesText(const LogRoles& roles) {
    Strings parts;
    for (const auto& [meaning, title] : {std::pair(Meaning::Rate, "rate"),
                                         {Meaning::Loss, "loss"},
                                         {Meaning::ValidationLoss, "validation loss"}}) {
        Strings names = roles.of(meaning);
        std::ranges::transform(names, names.begin(), quote);
        parts.push_back(names.empty() ? cat("there is no ", title)
                                      : cat("the ", title, " is ", join(names, " + ")));
    }
    return listed(parts);
}

Step forEachSum(const LogContent& content, const Strings& names, Step from,
                const std::function<void(Step place, double value)>& take) {
    if (names.empty()) {
        return 0;
    }
    const LoggedSeries& first = *content.find(names.front());
    Candidates others;
    for (const std::string& name : names | std::views::drop(1)) {
        others.push_back(content.find(name));
    }
    const bool lags = first.lags();
    for (; from < first.points.size(); ++from) {
        const Step step = first.points.stepAt(from);
        std::optional<double> sum = first.points.values()[from];
        for (const LoggedSeries* other : others) {
            if (other->points.end() <= step) {
                return from;
            }
            const std::optional<double> part = other->points.at(step);
            sum = sum && part ? std::optional(*sum + *part) : std::nullopt;
        }
        if (sum) {
            take(lags ? first.placeOf(from) : step, *sum);
        }
    }
    return from;
}

} // namespace lrlab
