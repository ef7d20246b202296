let sub ~left ~right = left + right
let commuted = sub ~right:1 ~left:2
let partial : left:int -> int = sub ~right:1
let positional = sub 1 2 (* WARNING 6 *)
let unknown = sub ~rihgt:1 ~left:2 (* ERROR "Did you mean right?" *)
let extra = sub ~left:1 ~right:2 3 (* ERROR "too many arguments" *)
let number = 1 2 (* ERROR "not a function" *)
let reordered f = f ~a:1 ~b:2 + f ~b:2 ~a:1 (* ERROR "order different" *)

let pad ?(width = 8) text = (width + 0, text ^ "")
let defaulted : int * string = pad "a"
let passed = pad ?width:(Some 1) "a"
let waiting : string -> int * string = pad ~width:1
let apply f = f "a"
let dropped = apply pad
let piped = "a" |> pad
let applied = pad @@ "a"
let unerasable ?x ~y = (x, y) (* WARNING 16 *)
let mislabelled : x:int -> int = fun ~y -> y (* ERROR "labeled ~y instead of labeled ~x" *)
let too_many : int -> int = fun _ _ -> 0 (* ERROR "expects too many arguments" *)
let rec countdown ?(step = 1) n = if n = 0 then 0 else countdown (n + step)
