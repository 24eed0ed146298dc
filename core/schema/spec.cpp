#include "core/schema/spec.h"

#include "core/base/input_error.h"

#include <algorithm>

namespace lrlab {

const Field* Kind::findField(std::string_view fieldName) const {
    const auto found = std::ranges::find(fields, fieldName, &Field::name);
    return found == fields.end() ? nullptr : &*found;
}

const Kind& findKind(const Registry& registry, std::string_view name, const std::string& path) {
    Strings known;
    for (const Kind* kind : registry) {
        if (kind->name == name) {
            return *kind;
        }
        known.push_back(kind->name);
    }
    throw InputError(path, unknownName("kind", name, known));
}

const Value* Spec::find(std::string_view name) const {
    if (const auto found = values_->find(name); found != values_->end()) {
        return &found->second;
    }
    const Field* field = kind_->findField(name);
    return field && field->fallback ? &*field->fallback : nullptr;
}

const Value& Spec::require(std::string_view name) const {
    if (const Value* value = find(name)) {
        return *value;
    }
    throw std::logic_error(cat(kind_->name, " has no value for ", name));
}

Spec Spec::with(const std::string& name, std::optional<Value> value) const {
    Values changed;
    std::ranges::copy_if(*values_, std::inserter(changed, changed.end()),
                         [&](const auto& entry) { return entry.first != name; });
    if (value) {
        changed.emplace(name, std::move(*value));
    }
    Spec copy(*kind_, std::move(changed));
    copy.past_ = past_;
    return copy;
}

const std::vector<EarlierPart>& Spec::past() const {
    static const std::vector<EarlierPart> none;
    return past_ ? *past_ : none;
}

Spec Spec::withPast(std::vector<EarlierPart> past) const {
    Spec copy = *this;
    copy.past_ = past.empty() ? nullptr : std::make_shared<const std::vector<EarlierPart>>(std::move(past));
    return copy;
}

bool Spec::operator==(const Spec& other) const {
    return kind_ == other.kind_ && (values_ == other.values_ || *values_ == *other.values_) &&
           past() == other.past();
}

void checkSpec(const Spec& spec, const std::string& path) {
    for (const Field& field : spec.kind().fields) {
        if (const Value* value = spec.find(field.name)) {
            checkValue(field, *value, childPath(path, field.name));
        } else if (field.required) {
            throw InputError(childPath(path, field.name), "missing; expected " + expectation(field));
        }
    }
    if (spec.kind().check) {
        under(path, [&] { spec.kind().check(spec); });
    }
}

Spec carryOver(const Spec& old, Spec fresh) {
    for (const auto& [name, value] : old.given()) {
        // A file suits only the kind that it was chosen for.
        const Field* field = fresh.kind().findField(name);
        if (field && field->type != FieldType::Path) {
            fresh = fresh.with(name, value);
        }
    }
    return fresh;
}

} // namespace lrlab
