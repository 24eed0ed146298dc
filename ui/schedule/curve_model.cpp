#include "ui/schedule/curve_model.h"

#include "core/base/input_error.h"
#include "core/curves/list_edits.h"
#include "core/curves/shapes.h"
#include "core/schema/field_text.h"
#include "ui/base/qt_text.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

double& valueOf(double& value) { return value; }
double& valueOf(Point& point) { return point.value; }

int itemCount(const Spec& spec) {
    return static_cast<int>(spec.find("points") ? spec.points("points").size()
                                                : spec.numbers("values").size());
}

} // namespace

CurveModel::CurveModel(const CurveCommands& commands, QObject* parent)
    : QAbstractTableModel(parent), commands_(commands), spec_(commands.curve()->spec) {
    connect(&commands.document(), &Document::changed, this, &CurveModel::refresh);
    refresh();
}

void CurveModel::refresh() {
    if (!commands_.isKind(spec_.kind().name)) {
        emit lost();
        return;
    }
    const Spec& now = commands_.curve()->spec;
    every_ = stairLength(now, commands_.context().timeline);
    if (itemCount(now) != itemCount(spec_)) {
        beginResetModel();
        spec_ = now;
        endResetModel();
    } else {
        spec_ = now;
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    }
}

int CurveModel::rowCount(const QModelIndex& parent) const { return parent.isValid() ? 0 : itemCount(spec_); }

int CurveModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : (hasPoints() ? 3 : 2);
}

QVariant CurveModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    return QStringList{hasPoints() ? tr("At") : tr("From step"), tr("Value"), tr("Shape")}.value(section);
}

QVariant CurveModel::data(const QModelIndex& index, int role) const {
    if (role == Qt::ForegroundRole && !flags(index).testFlag(Qt::ItemIsEditable)) {
        return colors().muted;
    }
    if (role == Qt::ToolTipRole && index.column() == Shape) {
        return tr("The way to the next point: %1").arg(qt(join(shapeNames(), ", ")));
    }
    if (role != Qt::DisplayRole && role != Qt::EditRole) {
        return {};
    }
    const auto row = static_cast<std::size_t>(index.row());
    if (index.column() == Value) {
        const double value = hasPoints() ? spec_.points("points")[row].value : spec_.numbers("values")[row];
        return qt(brief(value, role == Qt::EditRole ? 17 : 6));
    }
    if (!hasPoints()) {
        return qt(grouped(index.row() * every_));
    }
    const Point& point = spec_.points("points")[row];
    return qt(index.column() == At ? point.at.text() : point.shape);
}

Qt::ItemFlags CurveModel::flags(const QModelIndex& index) const {
    const bool editable = index.isValid() && (hasPoints() || index.column() == Value);
    return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsEditable, editable);
}

/// Hands `change` the values or the points, whichever the curve has.
template <class Change> void CurveModel::change(const QString& label, const Change& change) {
    const auto changed = [&](auto items) {
        change(items);
        return items;
    };
    commands_.replace(label, hasPoints() ? spec_.with("points", changed(spec_.points("points")))
                                         : spec_.with("values", changed(spec_.numbers("values"))));
}

bool CurveModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role != Qt::EditRole) {
        return false;
    }
    const std::string text(trim(value.toString().toStdString()));
    const auto row = static_cast<std::size_t>(index.row());
    try {
        if (index.column() == Value) {
            const double number = typedNumber(text, channelBounds(commands_.channel()));
            change(tr("Change Value"), [&](auto& items) { valueOf(items[row]) = number; });
        } else if (index.column() == Shape) {
            commands_.setShape(row, text);
        } else {
            Points points = spec_.points("points");
            points[row].at = typedDuration(text);
            commands_.replace(tr("Move Point"), spec_.with("points", std::move(points)));
        }
    } catch (const InputError& error) {
        emit refused(sentence(qt(error.problem())));
        return false;
    }
    return true;
}

void CurveModel::duplicate(int row) {
    change(tr("Add Row"), [row](auto& items) {
        const auto copy = items[static_cast<std::size_t>(row)];
        items.insert(items.begin() + row, copy);
    });
}

void CurveModel::remove(const std::vector<int>& rows) {
    if (std::ssize(rows) == rowCount()) {
        throw InputError("", "a curve needs at least one row");
    }
    change(tr("Remove Rows"), [&](auto& items) {
        auto all = std::exchange(items, {});
        for (std::size_t row = 0; row < all.size(); ++row) {
            if (!std::ranges::binary_search(rows, static_cast<int>(row))) {
                items.push_back(std::move(all[row]));
            }
        }
    });
}

void CurveModel::paste(int row, const QString& text) {
    const Numbers values = listFromText(text.toStdString()).numbers("values");
    const std::size_t end = static_cast<std::size_t>(row) + values.size();
    if (hasPoints() && end > static_cast<std::size_t>(rowCount())) {
        throw InputError("", cat("there are ", counted(std::ssize(values), "value"), " for ",
                                 counted(rowCount() - row, "point")));
    }
    change(tr("Paste Values"), [&](auto& items) {
        items.resize(std::max(items.size(), end));
        for (std::size_t i = 0; i < values.size(); ++i) {
            valueOf(items[static_cast<std::size_t>(row) + i]) = values[i];
        }
    });
}

} // namespace lrlab::ui
