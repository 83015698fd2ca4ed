<svg xmlns="http://www.w3.org/2000/svg" width="{badge.width}" height="20" role="img">
  <title>{badge.name.text}: {badge.verdict.text}</title>
  <clipPath id="round"><rect width="{badge.width}" height="20" rx="3"/></clipPath>
  <g clip-path="url(#round)">
    <rect width="{badge.name.width}" height="20" fill="#444c56"/>
    <rect x="{badge.verdict.x}" width="{badge.verdict.width}" height="20" fill="{badge.colour}"/>
  </g>
  <g fill="#fff" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="11.5">
    <text x="{badge.name.textX}" y="14" textLength="{badge.name.textWidth}">{badge.name.text}</text>
    <text x="{badge.verdict.textX}" y="14" textLength="{badge.verdict.textWidth}">{badge.verdict.text}</text>
  </g>
</svg>
