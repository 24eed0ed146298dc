#pragma once

#include "core/schema/spec.h"
#include "ui/widgets/form.h"

namespace lrlab::ui {

/// The row that shows one field of a spec, with nothing to commit it.
FormRow fieldRow(const QString& prefix, const Spec& spec, const Field& field);

/// The same, which hands each entry's spec to `take`.
FormRow fieldRow(const QString& prefix, const Spec& spec, const Field& field,
                 const std::function<void(const Spec&)>& take);

} // namespace lrlab::ui
