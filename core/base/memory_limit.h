#pragma once

namespace lrlab {

/// The bytes that this process can hope for: the machine's, or its container's if that is less.
double memoryLimit();

} // namespace lrlab
