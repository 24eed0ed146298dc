#include "ui/groups/group_tree.h"

#include "core/project/grouping.h"

#include <span>

namespace lrlab::ui {
namespace {

using Parameters = std::span<const TensorInfo>;

void fill(GroupNode& node, Parameters parameters) {
    Strings shapes;
    for (const TensorInfo& parameter : parameters) {
        node.parameters.push_back(parameter.name);
        node.size += parameter.size();
        shapes.push_back(shapeText(parameter.shape));
    }
    node.contents = join(shapes, " + ");
}

std::size_t addChild(std::vector<GroupNode>& tree, std::size_t parent, const std::string& name,
                     Parameters parameters) {
    GroupNode node{.group = tree[parent].group,
                   .name = name,
                   .parent = parent,
                   .row = static_cast<int>(tree[parent].children.size())};
    fill(node, parameters);
    tree[parent].children.push_back(tree.size());
    tree.push_back(std::move(node));
    return tree.size() - 1;
}

} // namespace

std::vector<GroupNode> groupTree(const Plan& plan) {
    std::map<std::string, std::size_t> layerSizes;
    for (const TensorInfo& parameter : plan.taskInfo.model.parameters) {
        ++layerSizes[layerOf(parameter.name)];
    }
    std::vector<GroupNode> tree(plan.groups.size());
    for (std::size_t i = 0; i < plan.groups.size(); ++i) {
        const Parameters all = plan.groups[i].parameters;
        tree[i] = {.group = i, .row = static_cast<int>(i)};
        fill(tree[i], all);
        Strings names;
        for (Parameters rest = all; !rest.empty();) {
            const std::string layer = layerOf(rest.front().name);
            const std::size_t length = layerSizes[layer];
            const bool whole = length <= rest.size() && layerOf(rest[length - 1].name) == layer;
            const Parameters part = rest.first(whole ? length : 1);
            names.push_back(whole ? layer : part.front().name);
            const bool nested = part.size() > 1 && part.size() < all.size();
            const std::size_t parent = nested ? addChild(tree, i, layer, part) : i;
            for (const TensorInfo& parameter : part) {
                addChild(tree, parent, parameter.name, {&parameter, 1});
            }
            rest = rest.subspan(part.size());
        }
        tree[i].contents = join(names, ", ");
    }
    return tree;
}

} // namespace lrlab::ui
