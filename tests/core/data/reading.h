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

/// Cancels inspecting and loading at each call of the watch in turn. Empty when each stops there, and the
/// shares only ever rise.
inline QString cancellingFault(const Spec& data) {
    struct Cancelled {};
    using Reading = std::function<void(const Watch&)>;
    // Only the first load inspects.
    dataSource(data).load(data, unwatched);
    for (const Reading& read : {Reading(std::bind_front(dataSource(data).inspect, data)),
                                Reading(std::bind_front(dataSource(data).load, data))}) {
        Numbers shares;
        read([&](double share) { shares.push_back(share); });
        if (shares.empty() || !std::ranges::is_sorted(shares) || shares.front() < 0 || shares.back() > 1) {
            return "the shares do not rise from 0 to 1";
        }
        for (std::size_t last = 0; last < shares.size(); ++last) {
            std::size_t calls = 0;
            try {
                read([&](double) { return calls++ == last ? throw Cancelled() : void(); });
            } catch (const Cancelled&) {
                continue;
            }
            return QString("the reading went on after call %1").arg(last);
        }
    }
    return "";
}

/// The source that takes the path when it is dropped on the window.
inline QString recognisedAs(const QString& path) {
    const std::optional<Spec> spec = recogniseData(path.toStdString());
    return spec ? QString::fromStdString(spec->kind().name) : "(none)";
}

} // namespace lrlab::test
