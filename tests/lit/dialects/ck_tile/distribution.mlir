// RUN: irtool %s --split-input-file --verify-diagnostics --show-distributions 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=DRAWN <%t

// CHECK: tensor<32x16xf32, #ck_tile.distribution<rs = [1], hs = {{\[\[}}2, 16, 1], [4, 4]], p_major = {{\[\[}}1], [2, 1]], p_minor = {{\[\[}}0], [0, 1]], y_major = [1, 2], y_minor = [2, 1]>>
// DRAWN: 32x16 tile: 2 warps of 64 lanes, 4 elements a thread
// DRAWN: 17 1:1 1:1 1:1 1:1 1:17 1:17 1:17 1:17 1:33 1:33 1:33 1:33 1:49 1:49 1:49 1:49
func.func private @after(tensor<32x16xf32, #ck_tile.distribution<rs=[1], hs=[[2,16,1], [4,4]],
    p_major=[[1],[2,1]], p_minor=[[0],[0,1]], y_major=[1,2], y_minor=[2,1]>>)

// -----

// DRAWN: 2 tile: 1 warp of 6 lanes, 1 element a thread; a cell is warp:lane, the first of 3 that hold a copy
func.func private @copies(tensor<2xf32, #ck_tile.distribution<rs = [3], hs = [[2]], p_major = [[1, 0]], p_minor = [[0, 0]], y_major = [], y_minor = []>>)

// -----

// expected-error @below {{has digits for a tile of 8, not 16}}
func.func private @f(tensor<16xf32, #ck_tile.distribution<rs = [1], hs = [[4, 2]], p_major = [[1]], p_minor = [[0]], y_major = [1], y_minor = [1]>>)

// -----

// expected-error @below {{has digits for a tile of 8, not ?}}
func.func private @f(tensor<?xf32, #ck_tile.distribution<rs = [1], hs = [[4, 2]], p_major = [[1]], p_minor = [[0]], y_major = [1], y_minor = [1]>>)

// -----

// expected-error @below {{uses hs[0][0] more than once}}
func.func private @f(tensor<8xf32, #ck_tile.distribution<rs = [1], hs = [[4, 2]], p_major = [[1]], p_minor = [[0]], y_major = [1], y_minor = [0]>>)

// -----

// expected-error @below {{never uses hs[0][1]}}
func.func private @f(tensor<8xf32, #ck_tile.distribution<rs = [1], hs = [[4, 2]], p_major = [[1]], p_minor = [[0]], y_major = [], y_minor = []>>)

// -----

// expected-error @below {{uses hs[1][0] but there is no such digit}}
func.func private @f(tensor<8xf32, #ck_tile.distribution<rs = [1], hs = [[8]], p_major = [[2]], p_minor = [[0]], y_major = [], y_minor = []>>)

// -----

// expected-error @below {{needs a minor for each major}}
func.func private @f(tensor<8xf32, #ck_tile.distribution<rs = [1], hs = [[8]], p_major = [[1]], p_minor = [[]], y_major = [], y_minor = []>>)

// -----

// expected-error @below {{expected 'rs = ...'}}
func.func private @f(tensor<8xf32, #ck_tile.distribution<hs = [[-8]]>>)

// -----

// expected-error @below {{cannot have a negative number}}
func.func private @f(tensor<8xf32, #ck_tile.distribution<rs = [1], hs = [[-2, -4]], p_major = [[1]], p_minor = [[0]], y_major = [1], y_minor = [1]>>)
