#pragma once

#include "core/data/inspection.h"
#include "core/data/own_data.h"
#include "tests/support/fixtures.h"

// What the suites of the data sources share.
namespace lrlab::test {

using Bytes = std::vector<std::uint8_t>;
using Labels = std::vector<std::int64_t>;

inline Spec dataAt(const char* source, const QString& path, Spec::Values fields = {}) {
    fields["path"] = path.toStdString();
    Spec spec(findKind(dataSources(), source), std::move(fields));
    checkSpec(spec, "");
    return spec;
}

inline Inspection inspected(const Spec& data) { return dataSource(data).inspect(data, unwatched); }
inline LoadedData loaded(const Spec& data) { return dataSource(data).load(data, unwatched); }
inline const Bytes& bytesOf(const Rows& rows) { return std::get<Bytes>(rows.inputs); }
inline QString lines(const Strings& texts) { return QString::fromStdString(join(texts, "\n")); }

/// What inspecting and loading both say against the data.
inline QString refusal(const Spec& data) {
    const QString ofInspecting = refusalOf([&] { inspected(data); });
    return ofInspecting == refusalOf([&] { loaded(data); }) ? ofInspecting : "(inspect and load disagree)";
}

/// Such as `cat 2, dog 1`.
inline QString classesOf(const Inspection& inspection) {
    Strings classes;
    for (const ClassReport& one : inspection.classes) {
        classes.push_back(cat(one.name, " ", one.rows));
    }
    return QString::fromStdString(join(classes, ", "));
}

/// The source that takes the path when it is dropped on the window.
inline QString recognisedAs(const QString& path) {
    const std::optional<Spec> spec = recogniseData(path.toStdString());
    return spec ? QString::fromStdString(spec->kind().name) : "(none)";
}

} // namespace lrlab::test
