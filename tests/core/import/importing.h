#pragma once

#include "core/import/import.h"
#include "tests/support/fixtures.h"

// What the suites of importing share.
namespace lrlab::test {

inline PlanPtr importedPlan(const std::string& text, const ImportOptions& options = {}) {
    return makePlan(importText(text, options).project);
}

inline Numbers importedRates(const std::string& text, const ImportOptions& options = {}) {
    return valuesOf(*importedPlan(text, options));
}

inline QString importNotices(const std::string& text, const ImportOptions& options = {}) {
    return QString::fromStdString(join(importText(text, options).notices, "\n"));
}

inline QString importRefusal(const std::string& text, const ImportOptions& options = {}) {
    return refusalOf([&] { importText(text, options); });
}

inline std::optional<ImportQuestion> importQuestion(const std::string& text,
                                                    const ImportOptions& options = {}) {
    try {
        importText(text, options);
    } catch (const ImportQuestion& question) {
        return question;
    }
    return std::nullopt;
}

inline std::string sampleFile(const QString& name) {
    return contentsOf("tests/cases/import/" + name).toStdString();
}

/// Each a file's text, and a part of what must be said about it.
using Sayings = std::vector<std::pair<std::string, const char*>>;

} // namespace lrlab::test
