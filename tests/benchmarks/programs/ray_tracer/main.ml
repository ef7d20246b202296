(* Renders spheres on a floor: records of floats behind an abstract type. *)

let rounds = 900

let solids =
  let ball i =
    let k = float_of_int i in
    let centre = Vec.make (float_of_int (i mod 4) *. 2. -. 3.) (k /. 6.) (5. +. (k /. 2.)) in
    { Scene.shape = Sphere { centre; radius = 0.9 }; colour = Vec.make (k /. 12.) 0.5 0.3; shine = 0.4 }
  in
  let floor = Scene.Plane { normal = Vec.make 0. 1. 0.; offset = -1. } in
  { Scene.shape = floor; colour = Vec.make 0.8 0.8 0.8; shine = 0.2 } :: List.init 12 ball

let () =
  let width = 800 and histogram = Array.make 8 0 in
  let across i n = ((float_of_int i +. 0.25) /. float_of_int n) -. 0.5 in
  for row = 0 to rounds - 1 do
    for column = 0 to width - 1 do
      let direction = Vec.normalise (Vec.make (across column width) (across row rounds) 1.) in
      let light = Vec.luminance (Scene.trace solids { origin = Vec.zero; direction }) in
      let bucket = min 7 (int_of_float (light *. 8.)) in
      histogram.(bucket) <- histogram.(bucket) + 1
    done
  done;
  Array.iteri (Printf.printf "brightness %d: %d\n") histogram
