#pragma once

#include "core/schema/field.h"

#include <array>

namespace lrlab {

/// A setting of the optimizer that follows a curve.
enum class Channel : std::uint8_t { Lr, Momentum, Beta2, WeightDecay };

inline constexpr std::array allChannels{Channel::Lr, Channel::Momentum, Channel::Beta2, Channel::WeightDecay};

/// One `Item` for each channel.
template <class Item> struct PerChannel {
    std::array<Item, allChannels.size()> items{};

    Item& operator[](Channel channel) { return items[static_cast<std::size_t>(channel)]; }
    const Item& operator[](Channel channel) const { return items[static_cast<std::size_t>(channel)]; }
    bool operator==(const PerChannel&) const = default;
};

/// Its key in a project file.
inline const char* channelName(Channel channel) {
    return PerChannel<const char*>{{"lr", "momentum", "beta2", "weight_decay"}}[channel];
}

inline const char* channelLabel(Channel channel) {
    return PerChannel<const char*>{{"Learning rate", "Momentum", "Beta 2", "Weight decay"}}[channel];
}

inline Bounds channelBounds(Channel channel) {
    return channel == Channel::Momentum || channel == Channel::Beta2 ? Bounds::fraction()
                                                                     : Bounds::atLeast(0);
}

} // namespace lrlab
