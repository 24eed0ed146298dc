#include "core/configs/nearest_rate.h"

#include "core/analysis/deviation.h"
#include "core/configs/first_guesses.h"
#include "core/configs/trainers.h"
#include "core/curves/curves.h"
#include "core/formula/expression.h"

#include <ranges>

namespace lrlab {
namespace {

/// A formula is not built, since that would visit every step.
ValueAtStep rateOfReading(const Project& project) {
    const Timeline timeline{project.length.steps({}, ""),
                            project.settings.find("steps_per_epoch")
                                ? std::optional(project.settings.whole("steps_per_epoch"))
                                : std::nullopt};
    const Spec& rate = *project.curves[Channel::Lr];
    checkSpec(rate, "lr");
    if (rate.kind().name != "formula") {
        return [curve = buildCurve(rate, {timeline})](Step step) { return curve.at(step); };
    }
    return [expression = parseFormula(rate.text("expr"), {"t", "T"}), scale = rate.number("scale"),
            stair = stairLength(rate, timeline), steps = timeline.steps](Step step) {
        const Step held = std::min(step, steps - 1) / stair * stair;
        return scale * expression.evaluate(std::array{static_cast<double>(held), static_cast<double>(steps)});
    };
}

struct Proposal {
    Changes changes;
    /// As shares of the peak: the largest error, and what is made least.
    double largest = INFINITY;
    double cost = INFINITY;
    bool isExact = false;
    /// What it was made from, if that can be tuned.
    std::optional<RateShape> shape;
    std::size_t way = 0;
    /// What was asked when it was made or read.
    std::exception_ptr question;
};

class RateSearch {
public:
    RateSearch(const Wish& wish, const TrainerFormat& trainer, const Changes& others)
        : wish_(wish), trainer_(trainer), others_(others), config_(wish.reading().config),
          values_(config_.values(others)), rate_(wish.design().rate(wish.group())),
          scale_(wish.design().groups[wish.group()].lrScale), reference_(rate_.curve, scale_) {
        constexpr Step probes = 300;
        for (Step i = 0; i < probes; ++i) {
            // Off the grid, which could be that of the stairs.
            evenSteps_.push_back((i * wish.steps() + (i * 7919 % probes) * wish.steps() / probes) / probes);
        }
        const std::vector<Step>& turns = rate_.curve.turns();
        for (std::size_t i = 0; i < turns.size(); i += 1 + turns.size() / 50) {
            turns_.push_back(turns[i]);
        }
    }

    Changes nearest() {
        const Proposal unchanged = judged(Keys::object());
        if (unchanged.isExact) {
            return {};
        }
        std::vector<Proposal> all = firstProposals();
        const auto fewestChanges = [](const Proposal& one) {
            return std::pair(!one.isExact, one.changes.size());
        };
        if (const auto exact = std::ranges::min_element(all, {}, fewestChanges);
            exact != all.end() && exact->isExact) {
            return exact->changes;
        }
        // The nearest may well be among those that could not be judged.
        if (const auto open =
                std::ranges::find_if(all, [](const Proposal& one) { return one.shape && one.question; });
            open != all.end()) {
            std::rethrow_exception(open->question);
        }
        Proposal best = unchanged;
        const auto consider = [&](const Proposal& other, double share) {
            best = other.cost < share * best.cost ? other : best;
        };
        std::ranges::for_each(all, [&](const Proposal& one) { consider(one, 0.98); });
        // What is only a step early or late keeps the design's own numbers.
        if (best.largest > 0.01 && best.cost > 0.004) {
            std::ranges::stable_sort(all, {}, &Proposal::cost);
            std::erase_if(all, [](const Proposal& one) { return !one.shape || std::isinf(one.cost); });
            for (const Proposal& one : all | std::views::take(isSlow_ ? 0 : 4)) {
                consider(tuned(one), 0.9);
            }
        }
        if (std::isinf(best.cost)) {
            std::rethrow_exception(failure_);
        }
        return best.changes;
    }

private:
    std::vector<Proposal> firstProposals() {
        std::vector<Proposal> all;
        Strings tried;
        const auto propose = [&](const Keys& keys, const std::optional<RateShape>& shape = {},
                                 std::size_t way = 0) {
            if (std::ranges::count(tried, jsonLine(keys)) == 0) {
                tried.push_back(jsonLine(keys));
                all.push_back(judged(keys));
                all.back().shape = shape;
                all.back().way = way;
            }
        };
        for (const RateShape& shape : firstGuessesAt(wish_.design(), wish_.group())) {
            try {
                for (std::size_t way = 0; const Keys& keys : trainer_.does.shapeKeys(wish_, shape)) {
                    propose(keys, shape, way++);
                }
            } catch (const ImportQuestion&) {
                all.push_back({.shape = shape, .question = std::current_exception()});
            }
        }
        for (const Keys& keys :
             trainer_.does.otherKeys ? trainer_.does.otherKeys(wish_) : std::vector<Keys>()) {
            propose(keys);
        }
        if (const double old = wish_.old() ? wish_.old()->peakRate(mainGroupOf(*wish_.old())) : 0; old > 0) {
            Keys scaled = Keys::object();
            for (const auto& [key, usual] : trainer_.traits.levels) {
                if (const double level = wish_.sets(key) ? wish_.oldNumber(key) : usual; level > 0) {
                    scaled[key] = roundToDigits(level * wish_.peak() / old, 12);
                }
            }
            propose(scaled);
        }
        return all;
    }

    Proposal judged(const Keys& keys) {
        Proposal proposal{changesOf(keys, trainer_, config_)};
        Changes all = others_;
        all.insert(all.end(), proposal.changes.begin(), proposal.changes.end());
        proposal.changes = smallestChanges(values_, proposal.changes);
        try {
            const Project project =
                readSettings(trainer_, readingOf(config_, trainer_, wish_.reading().options, all)).project;
            isSlow_ |= behaviour(*project.curves[Channel::Lr]).isTable;
            measure(proposal, rateOfReading(project));
        } catch (const ImportQuestion&) {
            proposal.question = failure_ = std::current_exception();
        } catch (const InputError&) {
            failure_ = failure_ ? failure_ : std::current_exception();
        }
        return proposal;
    }

    void measure(Proposal& proposal, const ValueAtStep& rate) const {
        const double peak = std::max(wish_.peak(), 1e-300);
        double largest = 0;
        const auto errorAt = [&](Step step) {
            const double error = std::abs(rate(step) - rate_.curve.at(step) * scale_) / peak;
            largest = std::max(largest, std::isfinite(error) ? error : 1e100);
            return error;
        };
        double squares = 0;
        for (const Step step : evenSteps_) {
            squares += std::pow(std::min(1e100, errorAt(step)), 2);
        }
        std::ranges::for_each(turns_, errorAt);
        proposal.largest = largest;
        // The largest error alone says nothing of the rest where the design jumps.
        proposal.cost = std::sqrt(squares / static_cast<double>(evenSteps_.size())) + 0.1 * largest;
        // A further key must be worth its place.
        proposal.cost *= 1 + 0.02 * static_cast<double>(proposal.changes.size());
        proposal.isExact = largest < 1e-9 && reference_.compare(rate, {}, 0).exact;
    }

    /// The shape with one of its numbers moved by a share of its range, to three digits.
    std::optional<RateShape> moved(RateShape shape, double RateShape::* number, double share) const {
        const bool isLevel = number == &RateShape::start || number == &RateShape::end;
        const bool hadPlateau = shape.hasPlateau();
        const double old = shape.*number;
        const auto steps = static_cast<double>(wish_.steps());
        const double range = isLevel ? shape.peak : (number == &RateShape::power ? 4 : steps);
        const double value = roundToDigits(std::max(0.0, old + share * range), isLevel ? 2 : 3);
        shape.*number =
            number == &RateShape::power ? value : std::min(isLevel ? value : std::round(value), range);
        shape.fallFrom = hadPlateau ? shape.fallFrom : shape.warmup;
        const bool isValid = shape.fallTo > shape.fallFrom && shape.fallFrom >= shape.warmup &&
                             shape.power > 0 &&
                             (number != &RateShape::power || shape.fall == RateShape::Fall::Power);
        return isValid && shape.*number != old ? std::optional(shape) : std::nullopt;
    }

    /// A compass search: the trainers round and clamp, so there is no slope to follow.
    Proposal tuned(Proposal best) {
        for (int halvings = 2, moves = 0; halvings < 9 && moves < 60;) {
            const double before = best.cost;
            for (const auto number : {&RateShape::warmup, &RateShape::fallFrom, &RateShape::fallTo,
                                      &RateShape::end, &RateShape::start, &RateShape::power}) {
                for (const double share : {std::ldexp(1.0, -halvings), -std::ldexp(1.0, -halvings)}) {
                    const std::optional<RateShape> shape = moved(*best.shape, number, share);
                    const std::vector<Keys> ways =
                        shape ? trainer_.does.shapeKeys(wish_, *shape) : std::vector<Keys>();
                    if (Proposal next = best.way < ways.size() ? judged(ways[best.way]) : Proposal();
                        next.cost < 0.995 * best.cost) {
                        next.shape = shape;
                        next.way = best.way;
                        best = std::move(next);
                        break;
                    }
                }
            }
            ++(best.cost < before ? moves : halvings);
        }
        return best;
    }

    const Wish& wish_;
    const TrainerFormat& trainer_;
    const Changes& others_;
    const Config& config_;
    Json values_;
    const PlannedCurve& rate_;
    double scale_;
    Reference reference_;
    std::vector<Step> evenSteps_;
    std::vector<Step> turns_;
    std::exception_ptr failure_;
    /// Each reading works out a value for every step.
    bool isSlow_ = false;
};

} // namespace

Changes changesOf(const Keys& keys, const TrainerFormat& trainer, const Config& config) {
    Changes changes;
    for (const auto& entry : keys.items()) {
        changes.push_back(
            {trainer.does.home ? trainer.does.home(config.own, entry.key()) : split(entry.key(), "."),
             entry.value()});
    }
    return changes;
}

Changes nearestRate(const Wish& wish, const TrainerFormat& trainer, const Changes& others) {
    return RateSearch(wish, trainer, others).nearest();
}

} // namespace lrlab
