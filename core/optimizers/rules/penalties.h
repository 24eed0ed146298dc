#pragma once

#include "core/optimizers/rules/adagrad.h"

namespace lrlab {

/// What TensorFlow's sparse optimizers share: an L1 and an L2 penalty that are solved for, not stepped on.
class Penalties {
public:
    explicit Penalties(const Spec& options)
        : l1_(options.number("l1")), l2_(options.number("l2")),
          firstSum_(options.find("initial_accumulator_value") ? options.number("initial_accumulator_value")
                                                              : 0) {}

protected:
    enum Coefficient : std::uint8_t { Rate = FirstOwnCoefficient, L1, L2, FirstFreeCoefficient };

    static std::vector<Field> fieldsWith(std::vector<Field> own) {
        own.insert(
            own.begin(),
            {numberField("l1", "L1", "λ₁. cut(x, a) moves x toward 0 by a, and stops at exactly 0.", 0),
             numberField("l2", "L2", "λ₂ shrinks every weight in proportion.", 0)});
        return optimizerFields(std::move(own));
    }

    Coefficients penaltyCoefficients(const ChannelValues& values, double strength = 1) const {
        Coefficients k{};
        k[Rate] = values[Channel::Lr];
        k[L1] = l1_ * strength;
        k[L2] = l2_ * strength;
        return k;
    }

    Slot squares() const { return {"squares", "s", firstSum_}; }

    /// `value` moved toward 0 by `amount`, and no further than 0.
    template <class V> static V cut(const V& value, const V& amount) {
        V size = magnitude(value);
        raiseTo(size, amount);
        return signOf(value) * (size - amount);
    }

private:
    double l1_;
    double l2_;
    double firstSum_;
};

} // namespace lrlab
