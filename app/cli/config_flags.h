#pragma once

#include "core/configs/imported.h"

#include <CLI/CLI.hpp>

// The flags that settle what a trainer's config leaves open.
namespace lrlab::cli {

/// `options` must outlive the parsing.
void addConfigOptions(CLI::App& command, ImportOptions& options);

/// The question as an error that names the flag which answers it.
InputError withFlag(const ImportQuestion& question);

template <class Work> auto namingFlags(const Work& work) {
    try {
        return work();
    } catch (const ImportQuestion& question) {
        throw withFlag(question);
    }
}

} // namespace lrlab::cli
