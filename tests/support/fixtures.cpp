#include "tests/support/fixtures.h"

#include "core/base/input_error.h"
#include "core/project/project_file.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QProcess>

namespace lrlab::test {

std::string projectOf(const std::string& members) { return R"({"lrlab": 1, )" + members + "}"; }

PlanPtr planOf(const std::string& members) { return makePlan(parseProject(projectOf(members)).project); }

Numbers valuesOf(const Plan& plan, Channel channel, std::size_t group) {
    Numbers values;
    for (Step step = 0; step < plan.timeline.steps; ++step) {
        values.push_back(plan.value(group, channel, step).value());
    }
    return values;
}

QString refusalOf(const std::function<void()>& work) {
    try {
        work();
    } catch (const InputError& error) {
        return error.what();
    }
    return "(accepted)";
}

QString difference(const Numbers& got, const Numbers& wanted, double relative, double absolute) {
    if (got.size() != wanted.size() || got.empty()) {
        return QString("%1 values, expected %2").arg(got.size()).arg(wanted.size());
    }
    for (std::size_t i = 0; i < got.size(); ++i) {
        if (!(std::abs(got[i] - wanted[i]) <= std::max(absolute, relative * std::abs(wanted[i])))) {
            return QString::fromStdString(cat("[", i, "] is ", got[i], ", expected ", wanted[i]));
        }
    }
    return {};
}

void addCases(const QString& name) {
    QTest::addColumn<QJsonObject>("reference");
    const QJsonArray cases = QJsonDocument::fromJson(contentsOf("tests/cases/" + name + ".json")).array();
    QVERIFY(!cases.isEmpty());
    for (const QJsonValue one : cases) {
        QTest::newRow(qPrintable(one["name"].toString())) << one.toObject();
    }
}

Numbers numbersOf(const QJsonValue& array) {
    Numbers numbers;
    for (const QVariant& item : array.toArray().toVariantList()) {
        numbers.push_back(item.toDouble());
    }
    return numbers;
}

QByteArray contentsOf(const QString& path) {
    QFile file(path);
    return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
}

QByteArray idx(const std::vector<int>& shape, const QByteArray& values) {
    QByteArray bytes("\0\0\x08", 3);
    bytes += static_cast<char>(shape.size());
    for (const int side : shape) {
        bytes += QByteArray(2, '\0') + static_cast<char>(side / 256) + static_cast<char>(side);
    }
    return bytes + values;
}

QString Scratch::write(const QString& name, const QByteArray& bytes) const {
    QDir().mkpath(QFileInfo(filePath(name)).path());
    QFile file(filePath(name));
    if (!file.open(QFile::WriteOnly) || file.write(bytes) != bytes.size()) {
        qFatal("cannot write %s", qPrintable(file.fileName()));
    }
    return file.fileName();
}

QString Scratch::project(const std::string& members) const {
    // An earlier test's window may have stored runs under this name.
    QDir(filePath("project-runs")).removeRecursively();
    return write("project.json", QByteArray::fromStdString(projectOf(members)));
}

QString Scratch::script(const QString& name, const QByteArray& body) const {
    QString path = write(name, "#!/bin/sh\n" + body + "\n");
    QFile::setPermissions(path, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    return path;
}

std::vector<Step> stepsOf(const Series& series) {
    std::vector<Step> steps(series.values().size());
    for (Step i = 0; i < series.size(); ++i) {
        steps[i] = series.stepAt(i);
    }
    return steps;
}

bool isThorough() { return !qEnvironmentVariableIsEmpty("LRLAB_THOROUGH"); }

QString cliPath() { return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../../bin/lrlab-cli"); }

QJsonObject Finished::json() const { return QJsonDocument::fromJson(out.toUtf8()).object(); }

Finished runProgram(const QString& program, const QStringList& arguments, const QByteArray& input) {
    QProcess process;
    process.start(program, arguments);
    process.write(input);
    process.closeWriteChannel();
    const bool exited = process.waitForFinished(200'000) && process.exitStatus() == QProcess::NormalExit;
    return {exited ? process.exitCode() : -1, process.readAllStandardOutput(),
            process.readAllStandardError()};
}

QList<QMap<QString, QString>> csvRows(const QString& text) {
    QList<QStringList> lines{QStringList{QString()}};
    bool quoted = false;
    for (qsizetype i = 0; i < text.size(); ++i) {
        if (text[i] == '"' && !(quoted && text.mid(i, 2) == "\"\"")) {
            quoted = !quoted;
        } else if (text[i] == ',' && !quoted) {
            lines.last().append(QString());
        } else if (text[i] == '\n' && !quoted) {
            lines.append(QStringList{QString()});
        } else {
            lines.last().last() += text[i];
            i += text[i] == '"' ? 1 : 0;
        }
    }
    QList<QMap<QString, QString>> rows;
    for (qsizetype line = 1; line + 1 < lines.size(); ++line) {
        QMap<QString, QString>& row = rows.emplace_back();
        for (qsizetype cell = 0; cell < lines.first().size(); ++cell) {
            row[lines.first()[cell]] = lines[line].value(cell, "(missing)");
        }
    }
    return rows;
}

Numbers column(const QList<QMap<QString, QString>>& rows, const QString& name, const QString& group) {
    Numbers values;
    for (const auto& row : rows) {
        if (group.isEmpty() || row["group"] == group) {
            values.push_back(parseNumber(row[name].toStdString()).value_or(qQNaN()));
        }
    }
    return values;
}

} // namespace lrlab::test
