#pragma once

#include "core/schema/field.h"

#include <map>
#include <memory>

namespace lrlab {

class Spec;
struct EarlierPart;

/// A registry entry: a curve kind, an optimizer, a model or a data source.
struct Kind {
    std::string name;
    std::string label;
    std::string help;
    std::vector<Field> fields;
    /// Refuses combinations of fields, with paths relative to the spec.
    void (*check)(const Spec&) = nullptr;

    const Field* findField(std::string_view fieldName) const;
};

using Registry = std::vector<const Kind*>;

/// The entry of that name, or an InputError at `path` that offers the nearest.
const Kind& findKind(const Registry& registry, std::string_view name, const std::string& path = {});

/// A kind with the fields that the user gave. The rest read as the kind's defaults and are not saved.
class Spec {
public:
    using Values = std::map<std::string, Value, std::less<>>;

    explicit Spec(const Kind& kind, Values values = {})
        : kind_(&kind), values_(std::make_shared<const Values>(std::move(values))) {}

    const Kind& kind() const { return *kind_; }
    const Values& given() const { return *values_; }

    /// The given value, else the default, else null.
    const Value* find(std::string_view name) const;

    double number(std::string_view name) const { return get<double>(name); }
    std::int64_t whole(std::string_view name) const { return static_cast<std::int64_t>(number(name)); }
    bool flag(std::string_view name) const { return get<bool>(name); }
    const std::string& text(std::string_view name) const { return get<std::string>(name); }
    const Numbers& numbers(std::string_view name) const { return get<Numbers>(name); }
    const Duration& duration(std::string_view name) const { return get<Duration>(name); }
    const Durations& durations(std::string_view name) const { return get<Durations>(name); }
    const Points& points(std::string_view name) const { return get<Points>(name); }
    const Strings& texts(std::string_view name) const { return get<Strings>(name); }
    /// A duration in steps, as `stepsOf` checks it.
    Step steps(std::string_view name, const Timeline& timeline) const {
        return stepsOf(*kind_->findField(name), duration(name), timeline);
    }

    /// A copy with one field set, or back at its default when `value` is empty.
    Spec with(const std::string& name, std::optional<Value> value) const;

    /// Only a curve has one: what a run had already been given when the curve was changed, the earliest
    /// first.
    const std::vector<EarlierPart>& past() const;
    Spec withPast(std::vector<EarlierPart> past) const;

    bool operator==(const Spec& other) const;

private:
    template <class Type> const Type& get(std::string_view name) const {
        return std::get<Type>(require(name));
    }
    const Value& require(std::string_view name) const;

    const Kind* kind_;
    /// Shared by its copies, since a drag copies the project at each move and a list may have a million
    /// values.
    std::shared_ptr<const Values> values_;
    /// Null for none.
    std::shared_ptr<const std::vector<EarlierPart>> past_;
};

struct EarlierPart {
    /// The first step that is no longer its own.
    Step until = 0;
    /// The length of the run that its curve was laid out for.
    Step steps = 0;
    Spec curve;

    bool operator==(const EarlierPart&) const = default;
};

/// Throws an InputError, under `path`, for the first field that is missing or not allowed.
void checkSpec(const Spec& spec, const std::string& path);

/// `fresh`, with those of `old`'s given fields that it also has.
Spec carryOver(const Spec& old, Spec fresh);

} // namespace lrlab
