#pragma once

#include <QFile>

#include <stdexcept>

namespace lrlab::ui {

/// Of one of Qt's resources, or of a file. Throws a runtime_error when it cannot be read.
inline std::string bytesOf(const QString& path) {
    QFile file(path);
    if (!file.open(QFile::ReadOnly)) {
        throw std::runtime_error(file.errorString().toStdString());
    }
    return file.readAll().toStdString();
}

} // namespace lrlab::ui
