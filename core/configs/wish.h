#pragma once

#include "core/configs/trainer_format.h"
#include "core/project/plan.h"

namespace lrlab {

/// The group whose rate a config's own stands for: the first that has the project's, or else the fastest.
std::size_t mainGroupOf(const Plan& plan);

/// `adamw` for Adam with decoupled decay, and `adam` for AdamW without.
std::string optimizerNameOf(const Spec& optimizer);

/// A design on its way into a config. What it is silent on is empty here, and is left as the config has it.
class Wish {
public:
    /// `old` is what the config gives now, if it can be read. With `isWhole`, the design is silent on
    /// nothing.
    Wish(const Plan& design, ConfigReading reading, PlanPtr old, bool isWhole);

    const Plan& design() const { return design_; }
    const ConfigReading& reading() const { return reading_; }
    const Plan* old() const { return old_.get(); }
    bool isWhole() const { return isWhole_; }
    std::size_t group() const { return group_; }

    Step steps() const { return design_.timeline.steps; }
    double peak() const { return roundToDigits(design_.peakRate(group_), 14); }
    /// The rate of the config's group of that name, over the main one.
    double scaleOf(const std::string& group) const;
    /// The design's group of that name; its main one when it has none.
    std::size_t groupNamed(const std::string& name) const;
    /// The run's epochs, if they are known and come to a round number.
    std::optional<double> epochs() const;

    const Spec* optimizer() const;
    std::string optimizerName() const { return optimizer() ? optimizerNameOf(*optimizer()) : ""; }
    /// Its last value.
    std::optional<double> level(Channel channel) const;
    std::optional<double> eps() const;
    /// 0 for none.
    std::optional<double> clipNorm() const;
    std::optional<Step> accumulate() const;

    /// Whether the config has the key, whatever its value.
    bool sets(const std::string& key) const {
        return !valueAt(reading_.settings.json(), split(key, ".")).is_null();
    }
    /// 0 for anything but a number.
    double oldNumber(const std::string& key) const;

private:
    const Plan& design_;
    ConfigReading reading_;
    PlanPtr old_;
    bool isWhole_;
    std::size_t group_;
};

template <class Value> void putGiven(Keys& keys, const std::string& key, const std::optional<Value>& value) {
    if (value) {
        keys[key] = *value;
    }
}

/// With no point if it is whole.
Json plainNumber(double value);

/// The number with the fewest digits near `near` that `suits`, or else `near`.
double roundestThat(double near, const std::function<bool(double)>& suits);

/// The design's settings as the arguments of a `torch.optim` class, without the rate.
Json torchArgumentsOf(const Wish& wish);
/// The same for the class of the package that lrlab's optimizer follows, with its own options.
Json packageArgumentsOf(const Wish& wish);

} // namespace lrlab
