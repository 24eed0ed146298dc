#pragma once

#include "core/export/config_export.h"
#include "core/project/project_file.h"
#include "tests/core/import/importing.h"

// What the suites of trainers' configs share.
namespace lrlab::test {

/// With the answers that the design was imported with, if it was.
inline ConfigExport writtenInto(const std::string& config, const Plan& design,
                                const ImportOptions& answers = {}) {
    return exportInto(design, {{}, config}, {}, answers);
}

/// The config after its own design has had the fields replaced.
inline std::string editedConfig(const std::string& config, const std::string& fields,
                                const ImportOptions& answers = {}) {
    Json project = parseJson(projectText(importText(config, answers).project));
    project.update(parseJson("{" + fields + "}"));
    return writtenInto(config, *makePlan(parseProject(jsonLine(project)).project)).bytes;
}

} // namespace lrlab::test
