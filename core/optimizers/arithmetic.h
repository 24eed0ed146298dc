#pragma once

#include <cmath>
#include <type_traits>

// What update rules compute with. Each function takes a number or a tensor.
namespace lrlab {

/// `base` + `value`·`factor`, which for tensors is one kernel.
template <class V> V plusProduct(const V& base, const V& value, const V& factor) {
    if constexpr (std::is_floating_point_v<V>) {
        return base + value * factor;
    } else {
        return base.addcmul(value, factor);
    }
}

template <class V> V squareRoot(const V& value) {
    if constexpr (std::is_floating_point_v<V>) {
        return std::sqrt(value);
    } else {
        return value.sqrt();
    }
}

template <class V> V powerOf(const V& base, const V& exponent) {
    if constexpr (std::is_floating_point_v<V>) {
        return std::pow(base, exponent);
    } else {
        return base.pow(exponent);
    }
}

template <class V> V magnitude(const V& value) {
    if constexpr (std::is_floating_point_v<V>) {
        return std::abs(value);
    } else {
        return value.abs();
    }
}

/// −1, 0 or 1.
template <class V> V signOf(const V& value) {
    if constexpr (std::is_floating_point_v<V>) {
        return (value > 0 ? V{1} : V{0}) - (value < 0 ? V{1} : V{0});
    } else {
        return value.sign();
    }
}

/// Never of a tensor, since that would wait for its device. It lets the host spare a pass over a matrix.
template <class V> bool isKnownToBe(const V& coefficient, double value) {
    if constexpr (std::is_floating_point_v<V>) {
        return coefficient == value;
    } else {
        return false;
    }
}

/// 1 or 0.
template <class V> V isPositive(const V& value) {
    if constexpr (std::is_floating_point_v<V>) {
        return value > 0 ? V{1} : V{0};
    } else {
        return value.gt(0).to(value.scalar_type());
    }
}

template <class V> V zerosLike(const V& value) {
    if constexpr (std::is_floating_point_v<V>) {
        return 0;
    } else {
        return value.new_zeros(value.sizes());
    }
}

/// `holds ? yes : no`, which a device decides without the host.
template <class V, class Test> V choose(const Test& holds, const V& yes, const V& no) {
    if constexpr (std::is_floating_point_v<V>) {
        return holds ? yes : no;
    } else {
        return yes.where(holds, no);
    }
}

template <class V> V noLessThan(const V& value, double floor) {
    if constexpr (std::is_floating_point_v<V>) {
        return value < floor ? floor : value;
    } else {
        return value.clamp_min(floor);
    }
}

/// Sets `value` to the larger of itself and `floor`.
template <class V> void raiseTo(V& value, const V& floor) {
    if constexpr (std::is_floating_point_v<V>) {
        value = value < floor ? floor : value;
    } else {
        value.clamp_min_(floor);
    }
}

/// Writes into `target`, where `=` would only rebind a tensor.
template <class V> void overwrite(V& target, const V& value) {
    if constexpr (std::is_floating_point_v<V>) {
        target = value;
    } else {
        target.copy_(value);
    }
}

/// A running mean takes in `value`.
template <class V> void blendIn(V& mean, const V& keep, const V& value, const V& add) {
    mean *= keep;
    if constexpr (std::is_floating_point_v<V>) {
        mean += value * add;
    } else {
        mean.addcmul_(value, add);
    }
}

} // namespace lrlab
