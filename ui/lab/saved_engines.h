#pragma once

#include "core/schema/spec.h"

#include <QStringList>

// The engines that the device menu offers. Each has an id: `--device`'s word for a device of this computer,
// or `engine:` and the name of one that the user added.
namespace lrlab::ui {

/// From the user's settings. An entry that this version cannot read is passed over, and stays there.
std::vector<Spec> savedEngines();
/// Replaces the one that was called `oldName`, or adds it. With no spec, removes that one.
void saveEngine(const std::optional<Spec>& engine, const std::string& oldName);

QString engineId(const Spec& engine);
/// Empty for a device of this computer.
std::string engineName(const QString& id);
std::optional<Spec> savedEngine(const QString& id);

qsizetype localCards();
/// `auto`, `cpu`, and `cuda:N` for each card, or just `cuda` where there are not several.
QStringList localDevices();

/// The interpreter that last ran this script, else the one that last ran any, else `python3`.
QString savedInterpreter(const QString& script);
void saveInterpreter(const QString& script, const QString& interpreter);

} // namespace lrlab::ui
