#include "core/configs/deepspeed_fit.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lrlab {
namespace {

/// DeepSpeed lengthens a shorter warm-up to this.
constexpr Step shortestWarmup = 2;

double ratio(Step part, Step whole) { return static_cast<double>(part) / static_cast<double>(whole); }

struct Warmup {
    Step steps = shortestWarmup;
    /// The scheduler's count at the first update. With DeepSpeed's default it lags a step behind; with any
    /// other it leaves that update at the optimizer's own rate.
    Step firstCount = -1;
    bool logarithmic = false;

    double share(Step count) const {
        if (count >= steps) {
            return 1;
        }
        return logarithmic ? std::log(static_cast<double>(count + 1)) / std::log(static_cast<double>(steps))
                           : ratio(count, steps);
    }

    Json config(const char* type, Json params) const {
        params["warmup_num_steps"] = steps;
        params["warmup_type"] = logarithmic ? "log" : "linear";
        if (firstCount != -1) {
            params["last_batch_iteration"] = firstCount;
        }
        return {{"type", type}, {"params", std::move(params)}};
    }
};

double cosineLeft(const Warmup& warmup, Step total, Step count) {
    const double share = std::min(1.0, ratio(count - warmup.steps + 1, total - warmup.steps));
    return (1 + std::cos(std::numbers::pi * share)) / 2;
}

class Fitter {
public:
    Fitter(const Curve& rate, double scale)
        : curve_(rate), scale_(scale), reference_(rate, scale), steps_(rate.steps()),
          top_(rate.highestStep()), peak_(at(top_)), first_(at(0)), last_(at(steps_ - 1)) {}

    DeepSpeedSchedule closest() {
        const double level = tidy((at(curve_.lowestStep()) + peak_) / 2);
        const DeepSpeedSchedule constant{{}, level, [level](Step) { return level; }};
        // Half the peak is never further off than half the peak, but it is no stand-in for a warm-up.
        if (first_ >= peak_ / 2) {
            consider(constant);
        }
        for (const Warmup& warmup : warmups()) {
            fitStraight(warmup, first_, std::nullopt);
            for (const Step total : totals(warmup)) {
                if (total > warmup.steps) {
                    const double left = std::max(0.0, ratio(total - lastCount(warmup), total - warmup.steps));
                    fitStraight(warmup, first_, total);
                    fitStraight(warmup, floorFor(peak_, left), total);
                    fitCosine(warmup, peak_, total);
                    // Its linear warm-up stops one rise short of the rate that it aims at.
                    fitCosine(warmup, tidy(2 * at(warmup.steps) - at(warmup.steps - 1)), total);
                }
            }
        }
        fitCycle();
        if (!best_) {
            consider(constant);
        }
        return *best_;
    }

private:
    double at(Step step) const { return roundToDigits(curve_.at(step) * scale_, 14); }
    double tidy(double rate) const { return rate < 1e-13 * peak_ ? 0 : roundToDigits(rate, 11); }
    Step lastCount(const Warmup& warmup) const { return steps_ - 1 + warmup.firstCount; }

    /// Where a fall from `peak` must aim, to be at the last rate with the share `left` of it to go.
    double floorFor(double peak, double left) const {
        return left < 1 ? tidy((last_ - left * peak) / (1 - left)) : 0;
    }

    std::vector<Warmup> warmups() const {
        std::vector<Warmup> all;
        for (const Step steps : {top_, top_ - 1, top_ + 1}) {
            if (steps >= shortestWarmup) {
                all.insert(all.end(), {{steps, -1}, {steps, 0}, {steps, -1, true}});
            }
        }
        if (top_ < shortestWarmup) {
            // Starting the count later skips the warm-up. The cosine is a step ahead of the straight fall.
            all.insert(all.end(), {{shortestWarmup, shortestWarmup - top_},
                                   {shortestWarmup, shortestWarmup - top_ - 1}});
        }
        return all;
    }

    /// The first turn after the peak at which the rate is down to `level`, or else the last step.
    Step downTo(double level) const {
        const auto found =
            std::ranges::find_if(curve_.turns(), [&](Step turn) { return turn > top_ && at(turn) <= level; });
        return found == curve_.turns().end() ? steps_ - 1 : *found;
    }

    /// Falls that end with the run, or where the rate comes to rest.
    std::vector<Step> totals(const Warmup& warmup) const {
        const Step rest = downTo(last_) + warmup.firstCount;
        return {steps_, steps_ + warmup.firstCount, steps_ + warmup.firstCount + 1, rest, rest + 1};
    }

    /// WarmupLR, or with a `total` WarmupDecayLR, which falls back to the rate that it rose from.
    void fitStraight(const Warmup& warmup, double low, std::optional<Step> total) {
        Json params{{"warmup_min_lr", low}, {"warmup_max_lr", peak_}};
        if (total) {
            params["total_num_steps"] = *total;
        }
        const auto rate = [warmup, low, total, peak = peak_, first = first_](Step step) {
            const Step count = step + warmup.firstCount;
            if (step == 0) {
                return warmup.firstCount == -1 ? low : first;
            }
            const bool falls = total && count >= warmup.steps;
            return low + (peak - low) * (falls ? std::max(0.0, ratio(*total - count, *total - warmup.steps))
                                               : warmup.share(count));
        };
        consider({warmup.config(total ? "WarmupDecayLR" : "WarmupLR", params),
                  warmup.firstCount == -1 ? peak_ : first_,
                  rate,
                  {warmup.steps}});
    }

    void fitCosine(const Warmup& warmup, double peak, Step total) {
        if (peak <= 0) {
            return;
        }
        const double floor = floorFor(peak, cosineLeft(warmup, total, lastCount(warmup))) / peak;
        // With the default count the first update's rate is 0, and the warm-up starts at the second.
        for (const double low : {0.0, std::min(1.0, roundToDigits(at(1) / peak, 11))}) {
            for (const double end : {std::round(floor * 1000) / 1000, roundToDigits(floor, 11)}) {
                considerCosine(warmup, peak, total, low, end);
            }
        }
    }

    void considerCosine(const Warmup& warmup, double peak, Step total, double low, double end) {
        const auto rate = [=](Step step) {
            const Step count = step + warmup.firstCount;
            if (step == 0) {
                return warmup.firstCount == -1 ? 0 : peak;
            }
            return peak * (count < warmup.steps ? low + (1 - low) * warmup.share(count)
                                                : end + (1 - end) * cosineLeft(warmup, total, count));
        };
        const Json params{{"total_num_steps", total}, {"warmup_min_ratio", low}, {"cos_min_ratio", end}};
        consider({warmup.config("WarmupCosineLR", params), peak, rate, {warmup.steps}});
    }

    void fitCycle() {
        const Step length = downTo(first_);
        if (top_ < 1 || length <= top_) {
            return;
        }
        const Step tail = steps_ - 1 - length;
        const double fade = tail > 0 && last_ > 0 && last_ < first_
                                ? roundToDigits((first_ / last_ - 1) / static_cast<double>(tail), 12)
                                : 0;
        // Its momentum cycle starts at the wrong end and sets beta2 to 0.99.
        Json params{{"cycle_min_lr", first_},
                    {"cycle_max_lr", peak_},
                    {"cycle_first_step_size", top_},
                    {"cycle_second_step_size", length - top_},
                    {"cycle_momentum", false}};
        if (fade > 0) {
            params.update({{"decay_lr_rate", fade}, {"decay_step_size", 1}});
        }
        const auto rate = [length, fade, top = top_, low = first_, peak = peak_](Step step) {
            if (step >= length) {
                return low / (1 + fade * static_cast<double>(step - length));
            }
            return low + (peak - low) * (step <= top ? ratio(step, top) : ratio(length - step, length - top));
        };
        consider({{{"type", "OneCycle"}, {"params", params}}, peak_, rate, {length}});
    }

    void consider(DeepSpeedSchedule schedule) {
        if (best_ && best_->deviation.exact) {
            return;
        }
        schedule.deviation =
            reference_.compare(schedule.rate, schedule.corners, best_ ? best_->deviation.error() : INFINITY);
        // A later one is less usual, so it must be clearly closer.
        if (!best_ || schedule.deviation.exact ||
            schedule.deviation.error() < 0.9 * best_->deviation.error()) {
            best_ = std::move(schedule);
        }
    }

    const Curve& curve_;
    double scale_;
    Reference reference_;
    Step steps_;
    Step top_;
    double peak_;
    double first_;
    double last_;
    std::optional<DeepSpeedSchedule> best_;
};

} // namespace

DeepSpeedSchedule closestDeepSpeedSchedule(const Curve& rate, double scale) {
    return Fitter(rate, scale).closest();
}

} // namespace lrlab
