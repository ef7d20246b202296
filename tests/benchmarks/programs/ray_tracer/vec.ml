type t = { x : float; y : float; z : float }

let make x y z = { x; y; z }
let zero = make 0. 0. 0.
let map2 f a b = { x = f a.x b.x; y = f a.y b.y; z = f a.z b.z }
let add = map2 ( +. )
let sub a b = { x = a.x -. b.x; y = a.y -. b.y; z = a.z -. b.z }
let scale k v = { x = k *. v.x; y = k *. v.y; z = k *. v.z }
let dot a b = (a.x *. b.x) +. (a.y *. b.y) +. (a.z *. b.z)
let normalise v = scale (1. /. sqrt (dot v v)) v
let luminance v = dot v (make 0.21 0.72 0.07)
