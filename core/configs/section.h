#pragma once

#include "core/configs/change.h"
#include "core/schema/field.h"

namespace lrlab {

/// An object in another tool's config. Null counts as absent, and numbers may be in quotes. A getter with no
/// fallback requires its key, and every error names the key's whole path.
class Section {
public:
    /// Null is an empty section.
    Section(Json object, std::string path);

    const Json& json() const { return object_; }
    std::string path(const std::string& key) const;
    bool has(const std::string& key) const;
    Section child(const std::string& key) const;

    double number(const std::string& key, std::optional<double> fallback = {},
                  const Bounds& bounds = Bounds::atLeast(0)) const;
    Step whole(const std::string& key, std::optional<Step> fallback = {}, Step least = 0,
               Step most = static_cast<Step>(limits::wholeNumber)) const;
    bool flag(const std::string& key, bool fallback) const;
    std::string text(const std::string& key, const std::optional<std::string>& fallback = {}) const;
    /// One of `known`, in its spelling whatever the file's letter case; the first when absent.
    std::string choice(const std::string& key, const Strings& known) const;

    /// A single value counts as a list of one.
    Numbers numbers(const std::string& key, Numbers fallback = {}) const;

    /// Refuses other keys, as the tool itself would.
    void allowOnly(const Strings& keys) const;

private:
    double checked(const std::string& key, std::optional<double> fallback, const Field& field) const;

    Json object_;
    std::string path_;
};

/// Stands for a value that the file does not tell. A Section asks for it when it is needed, and says `why`.
Json openValue(const std::string& why);
bool isOpen(const Json& value);

} // namespace lrlab
