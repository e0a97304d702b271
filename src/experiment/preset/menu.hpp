#pragma once

#include "experiment/preset/recipe.hpp"
#include "experiment/preset/survey.hpp"

namespace seqsweep {

/// In a recipe, the features `own` stand for the user's, which `has_own_features` tells of.
std::vector<Recipe> recipes_for(const Survey& survey, bool is_fast, bool has_own_features);

/// Changes whenever the recipes, or a method in them, give other results.
Digest recipes_identity();

}  // namespace seqsweep
